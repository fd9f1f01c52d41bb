"""Runs in the guest: makes a uinput device, then sends the events named on standard input.

Usage: gadget.py NAME BUS KEY... for buttons, or gadget.py NAME BUS for a touch screen.
Each line of input is one report: TYPE CODE VALUE, repeated.
"""
import fcntl
import os
import struct
import sys

SET_EVBIT, SET_KEYBIT, SET_ABSBIT, SET_PROPBIT = 0x40045564, 0x40045565, 0x40045567, 0x4004556e
DEV_SETUP, ABS_SETUP, DEV_CREATE = 0x405c5503, 0x401c5504, 0x5501
EV_KEY, EV_ABS, BTN_TOUCH, PROP_DIRECT = 1, 3, 330, 1
X, Y, SLOT, TOUCH_X, TOUCH_Y, TRACKING_ID = 0, 1, 47, 53, 54, 57
SPAN = 1000


def main(name, bus, *keys):
    device = os.open("/dev/uinput", os.O_WRONLY)
    fcntl.ioctl(device, SET_EVBIT, EV_KEY)
    for key in keys or [BTN_TOUCH]:
        fcntl.ioctl(device, SET_KEYBIT, int(key))
    if not keys:
        fcntl.ioctl(device, SET_EVBIT, EV_ABS)
        fcntl.ioctl(device, SET_PROPBIT, PROP_DIRECT)
        for axis in X, Y, SLOT, TOUCH_X, TOUCH_Y, TRACKING_ID:
            fcntl.ioctl(device, SET_ABSBIT, axis)
            most = 4 if axis == SLOT else SPAN
            fcntl.ioctl(device, ABS_SETUP, struct.pack("H6i", axis, 0, 0, most, 0, 0, 0))
    fcntl.ioctl(device, DEV_SETUP, struct.pack("4H80sI", int(bus), 1, 1, 1, name.encode(), 0))
    fcntl.ioctl(device, DEV_CREATE)
    for line in sys.stdin:
        numbers = [int(word) for word in line.split()] + [0, 0, 0]
        for at in range(0, len(numbers), 3):
            os.write(device, struct.pack("llHHi", 0, 0, *numbers[at:at + 3]))


if __name__ == "__main__":
    main(*sys.argv[1:])
