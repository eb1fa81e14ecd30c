from planted import spell

WORD = spell(9, "eng")


def test_term_check(visit):
    app = visit("terms").text_area(key="view-terms").set_value(f"{WORD}\nzzqx").run()
    assert spell(9, "deu") in app.words
    assert "Not in the source text" in app.words
    assert "Type or paste" in app.text_area(key="view-terms").set_value(" ").run().words
