"""What `course grade` tells the lecturer about a download, besides the grades."""

from collections.abc import Iterator

from coursekit.errors import listed
from coursekit.lms.download import Download
from coursekit.records.copying import pairs_in
from coursekit.records.folder import Results


def on_download(results: Results, download: Download, present: set[str]) -> Iterator[str]:
    standings = results.standings()
    own = [s for s in standings.values() if not s.removed and s.person.key in results.accounts]
    if kept := [s.student for s in own if present.isdisjoint(s.person.keys)]:
        yield f"not in this download, so kept from an earlier run: {listed(kept)}"
    brought = {key: results.accounts[key].last.digest for key in present}
    mine = ((s, {brought[key] for key in s.person.keys & present}) for s in own if s.version)
    if others := [
        f"{s.student} ({s.version.name} from {s.version.source})"
        for s, files in mine
        if s.version and files and s.file not in files
    ]:
        yield f"another file counts than the one in this download: {listed(others)}"
    if unheeded := results.sheet.nbgrader.unheeded:
        yield f"these settings of stock nbgrader have no effect here: {listed(unheeded)}"
    if download.ignored:
        yield f"these files belong to no student and were left out: {listed(download.ignored)}"
    if groups := [" + ".join(standings[key].person.name for key in group) for group in results.proposals()]:
        yield f"notebooks name partners, who get nothing until you agree in `course review`: {listed(groups)}"
    in_teams = {key for key in present if download.system == "ilias" and results.accounts[key].last.group}
    if lone := [s.student for s in own if in_teams & s.person.keys and not s.partners]:
        yield (
            "ILIAS names only who uploaded, so name any partners in `course review` or in the roster's "
            f"column Team: {listed(lone)}"
        )


def on_copying(results: Results) -> Iterator[str]:
    if count := len(pairs_in(results)):
        yield f"signs of copying in {count} pair{'s' * (count > 1)}; `course review` shows them side by side"
