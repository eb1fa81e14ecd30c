from planted import spell

WORD = spell(9, "eng")


def test_language_map(visit):
    app = visit("languages").finish()
    assert "German" in app.points
    assert "French" in app.words
