# Play it with `arena run league.yaml`. A later run plays only the games that are missing.
name: Language models
game: @GAME@
@RULES@
# The most that a move may take, with its retries. A slower answer is asked for again.
time: 2m
# Each process loads the client, and makes one tiny request to check its url, key and model.
startup: 60s
# The games at a time. Models mostly wait, so this may be more than the machine has cores.
workers: 4

# In a round each table of bots gets one deal, and plays it from every seat.
# Start with few, and see what a game costs before you raise this.
rounds: 2

bots:
  - name: mini
    path: bots/llm.py
    # Other options are temperature, retries, and prompt, which names a template file.
    options: {model: gpt-5-mini, url: "https://api.openai.com/v1"}
    network: true
    # This passes the key on from your environment. For a local server, delete the line.
    secrets: [OPENAI_API_KEY]
    # The most games that it plays at a time. Lower this if you meet rate limits.
    at_once: 2
    # Once it has used so many tokens, over all runs, it starts no more games.
    budget: {tokens: 500000}

  - name: nano
    path: bots/llm.py
    # A local server's url looks like http://127.0.0.1:8080/v1.
    options: {model: gpt-5-nano, url: "https://api.openai.com/v1"}
    network: true
    secrets: [OPENAI_API_KEY]
    at_once: 2
    budget: {tokens: 500000}

@BOTS@
