from any_device import missing

__getattr__ = missing(__name__)
