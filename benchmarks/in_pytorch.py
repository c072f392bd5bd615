"""A dlzero network again in PyTorch, with the same layers, weights and optimizer."""

import torch
from torch import nn
from torch.nn import functional

import dlzero as dl


class Distort(nn.Module):
    def __init__(self, shift: float, degrees: float, stretch: float) -> None:
        super().__init__()
        self.shift, self.degrees, self.stretch = shift, degrees, stretch

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        if not self.training:
            return x
        draws = 2 * torch.rand(5, len(x)) - 1
        angle = torch.deg2rad(self.degrees * draws[0])
        turn = torch.stack([angle.cos(), -angle.sin(), angle.sin(), angle.cos()], 1).view(-1, 2, 2)
        linear = turn / (1 + self.stretch * draws[1:3].T[:, None])
        move = 2 * self.shift / x.shape[-1] * draws[3:].T[..., None]
        grid = functional.affine_grid(torch.cat([linear, move], 2), [*x.shape], align_corners=False)
        return functional.grid_sample(x, grid, align_corners=False)


class Attention(nn.Module):
    def __init__(self, ours: dl.SelfAttention) -> None:
        super().__init__()
        self.heads, self.qkv, self.out = ours.heads, *twin([ours.qkv, ours.out])

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        Q, K, V = self.qkv(x).view(*x.shape[:2], 3, self.heads, -1).permute(2, 0, 3, 1, 4)
        Z = functional.scaled_dot_product_attention(Q, K, V, is_causal=True)
        return self.out(Z.transpose(1, 2).reshape(x.shape))


class Positions(nn.Embedding):
    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return x + self.weight[: x.shape[1]]


class Residual(nn.Sequential):
    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return x + super().forward(x)


def twin(layers: list[dl.Layer]) -> nn.Sequential:
    kinds = {
        dl.Affine: nn.Linear,
        dl.BatchNorm: nn.BatchNorm2d,
        dl.Convolution: nn.Conv2d,
        dl.Distort: Distort,
        dl.Dropout: nn.Dropout,
        dl.Embedding: nn.Embedding,
        dl.Flatten: nn.Flatten,
        dl.GELU: lambda: nn.GELU("tanh"),
        dl.LayerNorm: nn.LayerNorm,
        dl.MaxPooling: nn.MaxPool2d,
        dl.PositionEmbedding: Positions,
        dl.ReLU: lambda: nn.ReLU(inplace=True),
        dl.SequenceAffine: nn.Linear,
        dl.Unembedding: lambda count, width: nn.Linear(width, count, bias=False),
    }
    net = nn.Sequential()
    for layer in layers:
        if isinstance(layer, dl.Residual):
            net.append(Residual(*twin(layer.layers)))
        elif isinstance(layer, dl.SelfAttention):
            net.append(Attention(layer))
        else:
            net.append(kinds[type(layer)](*layer.settings))
            for theirs, ours in zip(net[-1].parameters(), layer.params.values(), strict=True):
                theirs.data = torch.tensor(ours)
        if isinstance(layer, dl.Flatten):
            kinds[dl.BatchNorm] = nn.BatchNorm1d
        if isinstance(layer, dl.Unembedding):
            net[-1].weight = net[0].weight
    return net


def trainer(model, x, y, threads, tuned):
    """A function that takes one step on the given rows. Channels-last images are the faster."""
    torch.set_num_threads(threads)
    net = twin(model.layers).to(memory_format=torch.channels_last)
    samples, labels = torch.from_numpy(x), torch.from_numpy(y).long()
    ours = torch.from_numpy(model.forward(x[:12]).copy())
    torch.testing.assert_close(net.eval()(samples[:12]), ours, atol=1e-3, rtol=1e-3)
    net.train()
    groups = [
        {"params": [p for p in net.parameters() if p.ndim > 1], "weight_decay": model.WEIGHT_DECAY},
        {"params": [p for p in net.parameters() if p.ndim == 1], "weight_decay": 0},
    ]
    optimizer = torch.optim.AdamW(groups, model.RATE, fused=tuned)

    def step(rows):
        rows = torch.from_numpy(rows)
        optimizer.zero_grad()
        logits = net(samples.index_select(0, rows))
        loss = functional.cross_entropy(logits.flatten(0, -2), labels[rows].flatten())
        loss.backward()
        if model.optimizer.clip:
            nn.utils.clip_grad_norm_(net.parameters(), model.optimizer.clip, foreach=tuned)
        optimizer.step()
        return loss.item()

    return step
