"""Ways to learn a space. Each is a plain function `(corpus, *, seed, settings...) -> Space`."""

import pkgutil
from collections.abc import Callable

DEFAULT = "consensus"

# Name: module and function. They are imported on first use, since several load heavy libraries.
METHODS = {
    "consensus": "consensus.method:consensus",
    "coco": "coco.method:coco",
    "sid": "coco.method:sid",
    "cid": "coco.method:cid",
    "mono": "baselines.window:mono",
    "linear": "baselines.linear:linear",
    "muse": "baselines.adversarial:muse",
    "mat-mpsr": "baselines.adversarial:mat_mpsr",
    "nt": "baselines.pivots:nt",
    "sample": "baselines.pivots:sample",
    "multicluster": "baselines.ammar:multicluster",
    "multicca": "baselines.ammar:multicca",
    "multiskip": "baselines.ammar:multiskip",
    "invariance": "baselines.ammar:invariance",
    "add": "baselines.compositional:add",
    "bi": "baselines.compositional:bi",
    "joint-aux": "joint.auxiliary:joint_aux",
}
# Baselines that translate words without a shared space. They can be evaluated, but not saved.
TRANSLATORS = {"biling": "bilingual:biling", "c-simple": "simple:c_simple"}
# Methods whose vector for a text is not `Space.embed`: functions `(space, texts, edition) -> vectors`.
COMPOSITIONS = {"bi": "baselines.compositional:embed_bigrams"}


def resolve(entry: str) -> Callable:
    """The function that an entry above names."""
    return pkgutil.resolve_name(f"coco.methods.{entry}")
