"""Tests on people who were held out of training."""
