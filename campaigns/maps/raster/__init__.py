"""Pixel work with Pillow, OpenCV and numpy. Only a worker process imports these modules."""
