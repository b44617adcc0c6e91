"""PyTorch's LSTM as the models use it."""

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence, pack_sequence


def remembering_lstm(inputs: int, hidden: int, layers: int = 1) -> nn.LSTM:
    """The forget gates start open. Half shut, as by default, they lose the first input before the last is read."""
    lstm = nn.LSTM(inputs, hidden, layers)
    for layer in range(layers):
        _input, forget, _cell, _output = lstm.get_parameter(f"bias_hh_l{layer}").detach().chunk(4)
        forget.fill_(3)
    return lstm


def pack(sequences: list[Tensor], device: torch.device) -> PackedSequence:
    """Sequences of any lengths as one batch, with no padding to compute on."""
    return pack_sequence(sequences, enforce_sorted=False).to(device)  # type: ignore[arg-type]
