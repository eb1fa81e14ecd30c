from planted import spell

WORD = spell(9, "eng")


def test_a_link_opens_the_same_view(visit):
    app = visit(
        "translate", space="planted-coco", word=spell(9, "fra"), to="spa", **{"from": "fra", "in": "deu|spa"}
    )
    assert app.selectbox(key="view-space").value == "planted-coco"
    assert app.multiselect(key="view-in").value == ["deu", "spa"]
    assert f'<mark class="hit">{spell(9, "spa")}</mark>' in app.markup
    assert WORD not in app.words


def test_a_misspelling_gets_a_suggestion_and_no_answer(visit):
    words = visit("translate", word=WORD + "x").words
    assert f"Did you mean {WORD}" in words
    assert spell(9, "deu") not in words


def test_round_trip_settings_and_scores(visit):
    assert "of 1 trip came home" in visit("roundtrip", word=WORD, k_i="2", k_t="8", **{"in": "deu"}).words
    app = visit("roundtrip", send="list").finish()
    assert "100.0 S16" in app.words
    assert app.traces[0]["type"] == "heatmap"
