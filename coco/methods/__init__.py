"""Ways to learn a space. Each is a plain function `(corpus, *, seed, settings...) -> Space`."""

DEFAULT = "consensus"

# Name: module and function. They are imported on first use, since several load heavy libraries.
METHODS = {
    "consensus": "consensus.method:consensus",
    "coco": "coco.method:coco",
    "sid": "coco.method:sid",
    "cid": "coco.method:cid",
    "mono": "baselines.window:mono",
    "linear": "bilingual:linear",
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
