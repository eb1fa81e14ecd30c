"""Evaluations: a model in, a DataFrame out. Scores and coverage are percentages."""

from coco.lazy import on_first_use

TASKS = ("roundtrip", "translation", "retrieval", "sentiment", "classification", "similarity", "qvec")

# Each name's module is imported on first use, since several load scikit-learn.
_HOMES = {
    "build": "comparison",
    "classification": "classifiers",
    "concept_coverage": "concept_quality",
    "concept_sizes": "concept_quality",
    "default_dictionary": "dictionaries",
    "documents": "labels",
    "fetch_oracles": "oracles",
    "genre_passages": "labels",
    "interval": "scoring",
    "parallel_part": "labels",
    "qvec": "oracles",
    "read_dictionary": "dictionaries",
    "read_labels": "labels",
    "report": "reports",
    "retrieval": "sentences",
    "roundtrip": "roundtrips",
    "roundtrip_detail": "roundtrips",
    "roundtrip_queries": "queries",
    "roundtrip_scores": "roundtrips",
    "sentiment": "classifiers",
    "silver_labels": "classifiers",
    "similarity": "ratings",
    "source_edition": "scoring",
    "split": "sentences",
    "sweep": "comparison",
    "topic_chapters": "transfer_topics",
    "train_on": "transfer_scores",
    "transfer": "transfer_scores",
    "translation": "words",
}
__all__ = list(_HOMES)

__getattr__ = on_first_use(__name__, _HOMES)


def __dir__() -> list[str]:
    return __all__
