"""SVD++, which predicts stars. `model` serves with numpy alone; `training` needs numba."""
