{"command": ["{python}", "./second.py"]}
