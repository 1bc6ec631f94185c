from coursekit.records.identity import Mention, people_of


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
