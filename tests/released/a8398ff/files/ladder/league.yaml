name: Sample ladder
workers: 1
game: anirac
rules: {size: 3}
time: 10s
rounds: 2
bots: [{name: house, path: ../bots/plain.py}]
submissions: submissions
roster: people.csv
closes: 2999-01-01 00:00 +00:00
upload_size: 1MB
uploads_a_day: 20
