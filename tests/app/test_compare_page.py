from planted import spell

WORD = spell(9, "eng")


def test_compare_on_the_evaluations(visit):
    assert "Round trip · S1" in visit("compare", on="scores").finish().words
