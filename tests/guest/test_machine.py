"""The promises of the guest that other tests lean on."""
import pytest


@pytest.mark.parametrize("turn", [1, 2])
def test_nothing_is_left_from_an_earlier_test(clean_guest, turn):
    clean_guest.run("test ! -e /mark && test ! -e /sys/module/vkms")
    clean_guest.run("touch /mark && modprobe vkms && sync")
