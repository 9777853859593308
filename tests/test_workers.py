import threading
import time

import pytest

from lexperm._base.workers import Workers


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_results_keep_their_order_and_few_are_made_ahead(threads):
    begun = []

    def square(number):
        begun.append(number)
        time.sleep(0.001 * (number % 3))
        return number * number

    for number, found in enumerate(Workers(None, threads).map(square, range(30))):
        assert found == number * number
        assert len(begun) <= number + threads + 1


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("length", [0, 2, 3, 6, 7])
def test_what_is_made_ahead_comes_whole_and_in_order(threads, length):
    assert list(Workers(None, threads).ahead(iter(range(length)), 3)) == list(range(length))


def test_an_error_stops_the_other_steps_at_their_next_report():
    before = threading.active_count()

    def endless():
        while True:
            Workers("Testing").report(None)

    with pytest.raises(ZeroDivisionError):
        Workers(None, 2).side_by_side(lambda: 1 / 0, endless, endless)
    assert threading.active_count() == before


@pytest.mark.parametrize("threads", [1, 3])
def test_what_follows_behind_keeps_the_order_and_reports_its_error(threads):
    kept = []

    def keep(number):
        time.sleep(0.001 * (number % 3))
        kept.append(10 // number)

    workers = Workers(None, threads)
    assert list(workers.behind(keep, range(1, 9))) == list(range(1, 9))
    assert kept == [10 // number for number in range(1, 9)]
    with pytest.raises(ZeroDivisionError):
        list(workers.behind(keep, [2, 1, 0]))


def test_an_error_cancels_the_steps_that_wait():
    begun = []

    def step(number):
        begun.append(number)
        time.sleep(0.02)
        return 1 / number

    with pytest.raises(ZeroDivisionError):
        list(Workers(None, 2).map(step, range(200), ahead=200))
    assert len(begun) < 100


@pytest.mark.parametrize("threads", [1, 2, 3])
def test_steps_side_by_side_keep_their_order_and_take_no_further_threads(threads):
    def step(number):
        time.sleep(0.002)
        return number, threading.get_ident()

    found = Workers(None, threads).side_by_side(*(lambda n=n: step(n) for n in range(7)))
    assert [number for number, _ in found] == list(range(7))
    assert len({thread for _, thread in found}) <= threads
