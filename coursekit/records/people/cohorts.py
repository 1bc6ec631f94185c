"""The cohort of a results folder, and that of a download."""

from collections.abc import Sequence
from datetime import date

from coursekit.lms import Worksheet
from coursekit.lms.download import Download
from coursekit.lms.submissions import Participant
from coursekit.records.folder import Results
from coursekit.records.people.one_semester import Cohort, Traits, traits_of
from coursekit.records.people.person import Mention
from coursekit.records.recovery import name_in


def cohort_of_folder(results: Results) -> Cohort:
    standings = [s for s in results.standings().values() if not (s.removed or s.person.is_group)]
    handed_in = [_traits(s.person.mentions, on_list=False) for s in standings]
    listed = [_traits(s.person.mentions, on_list=True) for s in standings]
    if not standings:  # the hidden folder is lost, and only grades.csv tells who was here
        handed_in = [traits_of([Participant(name_in(label))]) for label in results.index.points]
    return Cohort(str(results.out), handed_in, listed, telling_days(results))


def telling_days(results: Results) -> list[date]:
    """Return the days that tell the folder's semester, without far ones that the lecturer has accepted."""
    return [day for day in days_in_folder(results) if day.isoformat() not in results.index.far_days]


def days_in_folder(results: Results) -> list[date]:
    """Return the day of each file that counts."""
    versions = (s.version for s in results.standings().values() if not s.removed)
    return [version.handed_in.date() for version in versions if version and version.handed_in]


def cohort_of_download(
    name: str, download: Download, worksheet: Worksheet | None, on_roster: Sequence[Participant]
) -> Cohort:
    submissions = worksheet.submissions if worksheet else download.submissions
    people = [[person] for person in worksheet.participants] if worksheet else []
    people = people or [[Participant(submission.name), *submission.members] for submission in submissions]
    listed = [traits_of([person]) for person in on_roster]
    days = [submission.handed_in.date() for submission in submissions if submission.handed_in]
    return Cohort(name, [*map(traits_of, people)], listed, days)


def _traits(mentions: Sequence[Mention], on_list: bool) -> Traits:
    own = [mention for mention in mentions if (mention.kind == "list") == on_list]
    people = (Participant(name, m.matriculation, m.email, m.login) for m in own for name in m.names or ("",))
    return traits_of(people)
