import pandas as pd
from planted_labels import labelled, words

import coco


def upload(app, labels, name="mine.csv"):
    table = pd.DataFrame({"text": labelled("eng")[0], "label": labels})
    app.file_uploader[0].upload(name, table.to_csv(index=False).encode())
    return app.run()


def test_upload_train_type_and_classify_a_file(visit):
    app = visit("classify", to="fra")
    assert "Upload labelled texts" in app.words
    upload(app, [f"<i>{label}</i>" for label in labelled("eng")[1]])
    assert "60 labelled texts, 3 labels" in app.words
    app.press("Train").finish()
    app.text_area[0].set_value(" ".join(words("sea", "deu"))).run()
    assert "<h3>&lt;i&gt;sea&lt;/i&gt;</h3>" in app.markup and "<mark" in app.markup
    assert "<i>sea" not in app.markup and "Read as German" in app.words
    app.text_area[0].set_value("zzqx").run()
    assert "No known words" in app.words and "<mark" not in app.markup
    app = visit("classify", input="file")
    app.file_uploader(key="texts").upload("de.txt", f"{words('sky', 'deu')[0]}\nzzqx".encode())
    assert list(app.run().dataframe[0].value.label) == ["<i>sky</i>", ""]


def test_a_large_file_is_classified_in_the_background(visit, home):
    corpus = coco.load(home / "spaces" / "planted").corpus
    coco.train_classifier(corpus, *labelled("eng"), method="joint").save(home / "classifiers" / "topics")
    app, texts = visit("classify", input="file"), labelled("fra", 3)[0] * 1500
    app.file_uploader(key="texts").upload("fr.txt", "\n".join(texts).encode())
    assert "Classifying the file" in app.run().words
    assert "4,500 of 4,500 rows labelled 4,500 read as French" in app.finish().words


def test_bad_labels_get_a_plain_message(visit):
    assert "at least two labels" in upload(visit("classify"), "sea").words
    message = upload(visit("classify"), ["", *labelled("eng")[1][1:]]).words
    assert "mine.csv has no label" in message and "/mine.csv" not in message


def test_a_bible_space_offers_the_genre_example(visit, home):
    ids = [f"{(40, 44, 45)[row % 3]}{row // 30 + 1:03}{row // 3 % 10 + 1:03}" for row in range(600)]
    corpus = coco.Corpus.from_texts({edition: labelled(edition, 600)[0] for edition in ("eng", "deu")}, ids)
    coco.train(corpus, "sid", epochs=1).save(home / "spaces" / "verses")
    app = visit("classify", space="verses", classify=" ".join(words("sea", "deu")))
    app.press("Train the example").finish()
    assert "<h3>history</h3>" in app.markup and app.words.count("100%") >= 2
