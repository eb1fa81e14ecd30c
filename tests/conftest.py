import pytest
from hypothesis import settings

settings.register_profile("coco", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("coco")


@pytest.fixture(scope="session", autouse=True)
def private_home(tmp_path_factory):
    """Tests never see the user's downloads and spaces."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COCO_HOME", str(tmp_path_factory.mktemp("home")))
        yield
