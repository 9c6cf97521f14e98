"""Similar titles by TF-IDF. `model` serves with numpy alone; `training` needs scikit-learn."""
