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


def test_an_error_stops_the_other_steps_at_their_next_report():
    before = threading.active_count()

    def endless():
        while True:
            Workers("Testing").report(None)

    with pytest.raises(ZeroDivisionError):
        Workers(None, 2).side_by_side(lambda: 1 / 0, endless, endless)
    assert threading.active_count() == before
