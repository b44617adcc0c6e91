import numpy as np
import pytest
from scipy import stats

from evaluation.raters import compare_systems, krippendorff_alpha


def test_alpha_of_krippendorffs_own_example():
    """Four observers and twelve units, with gaps, from "Computing Krippendorff's Alpha-Reliability" (2011)."""
    observers = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    given = [(unit, int(value)) for row in observers for unit, value in enumerate(row) if value != "."]
    assert krippendorff_alpha(*zip(*given, strict=True)) == pytest.approx(0.815, abs=5e-4)


@pytest.mark.parametrize(("units", "values"), [([], []), ([1, 2], [3, 4]), ([1, 1], [3, 3])])
def test_alpha_is_undefined_without_pairs_or_variation(units, values):
    assert krippendorff_alpha(units, values) is None


def test_with_no_repeats_the_interval_is_students():
    values = [1, 3, 4, 4, 6, 5, 2]
    [mean], _ = compare_systems([0] * 7, range(7), range(7), values)
    assert mean.mean + mean.margin == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval().high)


def test_one_rater_gives_no_interval_and_no_verdict():
    means, [difference] = compare_systems([0, 0, 1, 1], [7] * 4, [1, 2, 1, 2], [1, 2, 6, 6])
    assert ([each.margin for each in means], difference.better, difference.is_real) == ([None, None], 1, False)


def study(rng, gap, raters=20, images=100):
    """Harsh and kind raters, a few of whom do most of the work, on easy and hard images."""
    image, system = np.repeat(np.arange(images), 6), np.tile([0, 0, 0, 1, 1, 1], images)
    rater = (rng.gumbel(size=(2 * images, raters)) - np.log(np.arange(1, raters + 1))).argsort(1)[:, -3:].ravel()
    values = 3.5 + gap * system + rng.normal(0, 0.7, len(rater))
    values += rng.normal(0, 0.6, raters)[rater] + rng.normal(0, 0.25, (raters, 2))[rater, system]
    values += rng.normal(0, 0.6, images)[image] + rng.normal(0, 0.7, (images, 2))[image, system]
    return compare_systems(system, rater, image, values.round().clip(1, 6))


def test_intervals_cover_and_chance_is_seldom_called_real():
    rng = np.random.default_rng(0)
    equal, apart = [study(rng, 0) for _ in range(500)], [study(rng, 0.7) for _ in range(100)]
    assert 0.92 < np.mean([abs(each.mean - 3.5) < each.margin for means, _ in equal for each in means]) < 0.98
    assert np.mean([pair.is_real for _, [pair] in equal]) < 0.08
    assert np.mean([pair.is_real for _, [pair] in apart]) > 0.9
