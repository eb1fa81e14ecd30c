"""Ways to learn a space. Each is a plain function `(corpus, *, seed, settings...) -> Space`."""

DEFAULT = "consensus"

# Name: module and function. They are imported on first use, since several load heavy libraries.
METHODS = {
    "consensus": "consensus:consensus",
    "coco": "ids:coco",
    "sid": "ids:sid",
    "cid": "ids:cid",
    "mono": "window:mono",
    "linear": "bilingual:linear",
    "muse": "adversarial:muse",
    "mat-mpsr": "adversarial:mat_mpsr",
    "nt": "pivots:nt",
    "sample": "pivots:sample",
    "multicluster": "ammar:multicluster",
    "multicca": "ammar:multicca",
    "multiskip": "ammar:multiskip",
    "invariance": "ammar:invariance",
    "add": "compositional:add",
    "bi": "compositional:bi",
    "joint-aux": "auxiliary:joint_aux",
}
