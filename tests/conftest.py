import importlib
import os

import numpy as np
import pytest
from hypothesis import settings

from dlzero.pretrained.source import Source
from dlzero.threads import borrow_for_good

borrow_for_good()  # test files run side by side

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(scope="session")
def need():
    """``need("torch")`` gives a library, and ``need("openai-community/gpt2")`` the folder of a
    model on Hugging Face, downloaded if need be. Without it the test skips or, under CI, fails."""

    def need(name):
        try:
            if "/" not in name:
                return importlib.import_module(name)
            source = Source(name)
            source.path("config.json")
            return source.path("model.safetensors").parent
        except (ImportError, OSError) as error:
            stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
            stop(f"needs {name}: {error}")

    return need
