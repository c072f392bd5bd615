"""Sharing work among cores changes no result, and leaves NumPy as it was."""

import threading
from types import SimpleNamespace

import numpy as np
import pytest

import dlzero as dl
from dlzero import cores, threads
from dlzero.layers import convolution


class Blas:
    def __init__(self, num_threads):
        self.num_threads = num_threads

    def set_num_threads(self, count):
        self.num_threads = count


@pytest.fixture
def blas(monkeypatch):
    """A computer with three idle cores."""
    library = Blas(3)
    monkeypatch.setattr(threads, "_blas", lambda: [library])
    monkeypatch.setattr(threads, "_cores", threads._Cores())
    monkeypatch.setattr(threads._Cores, "LEAST_GAIN", 0)
    return library


def test_jobs_run_side_by_side_with_the_callers_errstate(blas):
    meeting = threading.Barrier(3, timeout=30)

    def work(n):
        meeting.wait()
        return n, blas.num_threads, np.geterr()["over"]

    with np.errstate(over="raise"):
        assert threads.each(work, range(3)) == [(n, 1, "raise") for n in range(3)]
    assert blas.num_threads == 3


@pytest.mark.parametrize("in_helper", [True, False])
def test_an_error_arrives_once_every_thread_has_stopped(blas, in_helper):
    meeting, caller, ended = threading.Barrier(2, timeout=30), threading.current_thread(), []

    def work(n):
        meeting.wait()
        if (threading.current_thread() is not caller) == in_helper:
            raise KeyboardInterrupt
        threading.Event().wait(0.05)
        ended.append(n)

    with pytest.raises(KeyboardInterrupt):
        threads.each(work, range(2))
    assert len(ended) == 1 and blas.num_threads == 3


@pytest.mark.parametrize("shape", [(3, 4, 5), (1, 16, 16), (300, 200, 150), (150, 200, 300)])
@pytest.mark.parametrize("orders", ["CCC", "CFF", "FCC", "FFC"])
def test_a_product_without_blas_is_the_same_product(monkeypatch, shape, orders):
    monkeypatch.setattr(cores, "NO_BLAS", True)
    (m, k, n), rng = shape, np.random.default_rng(0)
    A, B, out = (
        rng.integers(-9, 9, size).astype(np.float32, order)
        for size, order in zip([(m, k), (k, n), (m, n)], orders, strict=True)
    )
    assert cores.product(A, B, out) is out
    for C in (out, cores.product(A, B)):
        np.testing.assert_array_equal(C, A @ B, strict=True)


def test_without_blas_vectors_stacks_and_wrong_shapes_are_as_in_numpy(monkeypatch):
    monkeypatch.setattr(cores, "NO_BLAS", True)
    B = np.arange(400.0).reshape(20, 20)
    for pair in [(B[0], B), (B, B[0]), (B[None], B), (B, B[None])]:
        np.testing.assert_array_equal(cores.product(*pair), np.matmul(*pair), strict=True)
    with pytest.raises(ValueError, match="mismatch"):
        cores.product(B[:, :1], B)  # einsum would broadcast it


def test_it_works_where_no_thread_can_start(blas, monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert threads.each(abs, [-1, 2, -3]) == [1, 2, 3]


def test_it_works_alone_for_a_while_when_sharing_gains_nothing(monkeypatch):
    monkeypatch.setattr(threads, "_blas", lambda: [Blas(2)])
    now = SimpleNamespace(clock=0.0, cpu=0.0)
    clocks = SimpleNamespace(perf_counter=lambda: now.clock, process_time=lambda: now.cpu)
    monkeypatch.setattr(threads, "time", clocks)
    state = threads._Cores()

    def threads_used(free_cores):
        with state.free(2) as used:
            now.clock += 0.01
            now.cpu += 0.01 * min(used, free_cores)
        return used

    assert {threads_used(2) for _ in range(500)} == {2}
    assert [threads_used(1) for _ in range(2000)].count(2) < 120
    assert [threads_used(2) for _ in range(1000)][500:] == [2] * 500


def test_a_fit_keeps_blas_to_one_thread_and_gives_the_rest_back(blas):
    seen, x = [], np.eye(4)
    dl.MLP([4, 4]).fit(x, range(4), iterations=1, callback=lambda *_: seen.append(blas.num_threads))
    assert seen == [1] and blas.num_threads == 3


def networks():
    rng = np.random.default_rng(0)
    images, tokens = rng.random((37, 1, 28, 28), np.float32), rng.integers(5, size=(2, 7, 50))
    yield dl.DeepConvNet, images, rng.integers(10, size=37)
    yield lambda: dl.GPT(dl.CharacterTokenizer("abcde"), blocks=1), *tokens
    wide = rng.normal(size=(101, 700))
    yield lambda: dl.MLP([700, 301, 3]), wide, rng.integers(3, size=101)


@pytest.mark.parametrize(("build", "x", "y"), [*networks()], ids=["deep", "gpt", "mlp"])
def test_one_seed_gives_one_result_on_any_number_of_cores(blas, monkeypatch, build, x, y):
    monkeypatch.setattr(cores, "SMALL", 2**8)
    results = []
    for blas.num_threads in 1, 2, 8:
        model = build().fit(x, y, iterations=2, batch_size=len(x))
        results.append([a for one in model.all_layers for a in (one.params | one.state).values()])
    for first, *others in zip(*results, strict=True):
        assert all(np.array_equal(first, other) for other in others)


@pytest.mark.parametrize(("build", "x", "y"), [*networks()], ids=["deep", "gpt", "mlp"])
def test_the_parts_add_up_to_the_whole(blas, monkeypatch, build, x, y):
    results = []
    for size in 2**60, 1:
        monkeypatch.setattr(cores, "SMALL", size)
        monkeypatch.setattr(convolution, "CACHED", size)
        model = build()
        for layer in model.all_layers:  # in float32, rounding can tip a ReLU or a tie
            layer.params = {name: value.astype(float) for name, value in layer.params.items()}
        model.gradient(x, y, training=True)
        model.optimizer.step(model.layers)
        arrays = [[*one.grads.values(), *one.params.values()] for one in model.all_layers]
        results.append(np.concatenate([array.ravel() for some in arrays for array in some]))
    assert np.allclose(*results, rtol=1e-6, atol=1e-7)


def test_tensors_and_recurrent_layers_give_the_same_when_their_products_are_cut(blas, monkeypatch):
    x = np.random.default_rng(0).standard_normal((100, 2, 3))

    def results():
        A = dl.Tensor(x[:, 0])
        found = [np.tanh(A @ A.T).sum().backward()[A]]
        for kind in (dl.RNN, dl.GRU):
            layer = kind(3, 100, rng=0, dtype=np.float64)
            found += [layer.backward(layer.forward(x)), layer.grads["W"]]
        return found

    whole = results()
    monkeypatch.setattr(cores, "SMALL", 1)
    for one, other in zip(results(), whole, strict=True):
        np.testing.assert_allclose(one, other, atol=1e-10)
