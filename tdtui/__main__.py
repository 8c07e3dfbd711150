from tdtui.cli.main import run

run()
