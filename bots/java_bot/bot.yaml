# A folder bot in any language says here how it is built and run. Both run in a copy of the folder.
build: javac Bot.java
command: java Bot
