{"command": ["{python}", "./bot.py"]}
