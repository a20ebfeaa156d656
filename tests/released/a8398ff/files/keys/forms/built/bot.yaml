build: cp source.txt made.sh
command: [bash, made.sh, d]
protocol: arena
