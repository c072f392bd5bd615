"""Chapter 13's longer runs: the comparison on other seeds, and the published run to its end.

It also saves the chapter's own network, for chapter 17 to start from.
"""

import dlzero as dl
from dlzero.experiments import RESULTS, record, save_rounded
from dlzero.experiments.published import with_published_start

WEIGHTS = RESULTS / "simple.npz"
SEEDS = [1, 2, 3]  # the chapter itself runs seed 0
EPOCHS = 2
PUBLISHED_ITERATIONS = 12_000


def main() -> None:
    train, test = dl.datasets.mnist()

    def accuracy(model: dl.Sequential) -> float:
        return model.score(test.x, test.y)

    save_rounded(dl.SimpleConvNet(seed=0).fit(train.x, train.y, EPOCHS), WEIGHTS)
    cnn = [accuracy(dl.SimpleConvNet(seed).fit(train.x, train.y, EPOCHS)) for seed in SEEDS]
    mlp = [accuracy(dl.TwoLayerNet(seed).fit(train.x, train.y)) for seed in SEEDS]
    published = with_published_start(dl.SimpleConvNet(seed=0))
    published.fit(train.x, train.y, iterations=PUBLISHED_ITERATIONS, optimizer=dl.SGD(0.1))
    record("conv_net", {"seeds": SEEDS, "cnn": cnn, "mlp": mlp, "published": accuracy(published)})


if __name__ == "__main__":
    main()
