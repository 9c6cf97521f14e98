"""What is built from films' facts. It can be built again without retraining the rest."""
