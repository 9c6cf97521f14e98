from ratefive.cli import main

main(prog_name="ratefive")
