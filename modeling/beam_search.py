"""One beam search for every captioner, over a whole batch of images at once."""

from collections.abc import Callable

import torch
from torch import Tensor

from modeling.vocabulary import END, START, UNKNOWN

State = tuple[Tensor, ...]  # whatever a model carries from word to word; each tensor has one row for each caption
Step = Callable[[Tensor, State], tuple[Tensor, State]]  # last words (N,) and state -> logits (N, V) and state


def beam_search(step: Step, state: State, width: int, max_length: int) -> list[list[int]]:
    """The likeliest caption found for each row of `state`: 1 to `max_length` word ids, none of them special.

    B is the number of images still searched, K the beams of each, V the vocabulary and t the words so far.
    """
    B, device = len(state[0]), state[0].device
    best = torch.full((B, max_length + 1), END, device=device)
    best_score = torch.full((B,), -torch.inf, device=device)

    images = torch.arange(B, device=device)  # (B,)
    scores = torch.zeros(B, 1, device=device)  # (B, K)
    words = torch.full((B, 1), START, device=device)  # (B * K, 1 + t)
    for t in range(max_length + 1):
        B, K = scores.shape
        logits, state = step(words[:, -1], state)  # (B * K, V)
        log_p = _forbid(logits.log_softmax(dim=1), t, max_length)
        V = log_p.shape[1]

        # Of all the ways to add a word to one of an image's beams, keep the best.
        scores, choice = (scores.view(-1, 1) + log_p).view(B, K * V).topk(min(width, K * V))  # (B, K)
        parent = choice // V + K * torch.arange(B, device=device)[:, None]  # (B, K)
        words = torch.cat([words[parent], (choice % V)[..., None]], dim=2)  # (B, K, 2 + t)

        # A beam that ends leaves the search, and may be the image's best caption so far.
        ended = words[..., -1] == END  # (B, K)
        score, beam = scores.masked_fill(~ended, -torch.inf).max(dim=1)  # (B,)
        better = score > best_score[images]
        best_score[images[better]] = score[better]
        best[images[better], : t + 1] = words[better, beam[better], 1:]
        scores = scores.masked_fill(ended, -torch.inf)

        # Scores only fall, so an image is done once no beam is ahead of its best caption.
        going = scores.amax(dim=1) > best_score[images]  # (B,)
        if not going.any():
            break
        images, scores, words = images[going], scores[going], words[going].flatten(0, 1)
        rows = parent[going].flatten()
        state = tuple(part[rows] for part in state)
    return [caption[: caption.index(END)] for caption in best.tolist()]


def _forbid(log_p: Tensor, t: int, max_length: int) -> Tensor:
    log_p[:, [START, UNKNOWN]] = -torch.inf
    if t == 0:
        log_p[:, END] = -torch.inf
    if t == max_length:
        log_p[:, END + 1 :] = -torch.inf
    return log_p
