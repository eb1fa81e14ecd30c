from pandas.testing import assert_frame_equal
from planted_atlas import atlas_corpus
from test_cluster import address  # noqa: F401

import coco


def test_the_atlas_is_the_same_on_a_cluster(address, monkeypatch):  # noqa: F811
    def found():
        space = coco.train(atlas_corpus(), "sid", dimensions=8, epochs=1)
        outside = next(name for name in space.editions if name not in space.links.pivots)
        return [coco.explore.colexifications(space, name) for name in (space.links.pivots[0], outside)]

    here = found()
    monkeypatch.setattr("coco.explore.mixing.render", None)  # so only the workers can compare
    with coco.on_cluster(address):
        there = found()
    for remote, local in zip(there, here, strict=True):
        assert len(local)
        assert_frame_equal(remote, local, check_exact=True)
