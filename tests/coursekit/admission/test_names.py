import random
from itertools import combinations

from coursekit.records.people.person import Mention
from coursekit.records.people.table import people_of


def test_a_middle_name_raises_a_question_even_between_common_names():
    others = [f"Anna {last}" for last in ["Wolf", "Koch", "Roth", "Lang"]]
    others += [f"{first} Müller" for first in ["Bea", "Cem", "Ida", "Ole"]]
    mentions = [
        Mention(f"{kind}:{name}", "blatt1", kind, name, (name,))
        for kind, anna in (("moodle", "Anna Müller"), ("list", "Anna Maria Müller"))
        for name in (anna, *others)
    ]
    (unsure,) = people_of(mentions, [])[1]
    assert {unsure.person.name, unsure.others[0].name} == {"Anna Müller", "Anna Maria Müller"}


def test_no_number_stands_twice_without_a_question_in_whatever_order_the_mentions_come():
    rng = random.Random(0)
    for _ in range(300):
        mentions = []
        for key in range(rng.randint(2, 8)):
            sheet, kind = rng.choice(["blatt1", "blatt2"]), rng.choice(["worksheet", "list", "folder"])
            name, number = rng.choice(["Ida Wolf", "Wolf, Ida", "Ole Roth"]), rng.choice(["", "07", "7", "8"])
            mentions.append(Mention(f"{sheet}:{kind}:{key}", sheet, kind, str(key), (name,), number))
        people, unsure = people_of(mentions, [])
        asked = {frozenset((doubt.person, other)) for doubt in unsure for other in doubt.others}
        for one, other in combinations(people, 2):
            if {m.number for m in one.mentions} & {m.number for m in other.mentions} - {""}:
                assert frozenset((one, other)) in asked
        assert people_of(mentions[::-1], [])[0] == people
