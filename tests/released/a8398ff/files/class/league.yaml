name: Sample class
workers: 1
game: anirac
rules: {size: 4}
time: 10s
rounds: 2
format: gauntlet
deals: common
against: [{name: reference, path: ../bots/plain.py}]
submissions: submissions
roster: class.csv
anonymous: true
publish_logs: false
