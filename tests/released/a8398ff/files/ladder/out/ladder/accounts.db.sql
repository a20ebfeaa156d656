BEGIN TRANSACTION;
CREATE TABLE accounts (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, is_organiser INTEGER, closes REAL,
    folded TEXT UNIQUE, token_hash TEXT UNIQUE, last_check REAL DEFAULT 0);
INSERT INTO "accounts" VALUES(1,'Sample Script',0,NULL,'sample script','cc6bde84a3e25546d9d2a5a644f3900d27632eba1cd81aec804f7f2e1c5124e1',1.79828414149431395525e+09);
INSERT INTO "accounts" VALUES(3,'Sample Zip',0,NULL,'sample zip','dab4b1421f58a06e9232536f936c438d191bb9432c75828a8583a6776383905d',1.79828413323041534426e+09);
INSERT INTO "accounts" VALUES(4,'Sample Late',0,32549515200.0,'sample late','c8114e23ce5e0430d06de36b4f1400764eac2945e4bb8348c37c2cf87e4cbc27',0.0);
INSERT INTO "accounts" VALUES(5,'Sample Organiser',1,NULL,'sample organiser','22e294b9e419b35e5ad02b81a708e1755392ebca97c94705ce060df69c5ff186',0.0);
CREATE TABLE ratings (
    bot TEXT, version TEXT, division TEXT, rating TEXT, PRIMARY KEY (bot, version, division));
INSERT INTO "ratings" VALUES('Sample Leaver','d3a83466b87b78d77a95b792','anirac','{"rank": 3, "of": 4, "value": "1458 Elo", "interval": "1268 to 1649", "games": 12, "provisional": false}');
INSERT INTO "ratings" VALUES('Sample Script','62820b43ed48e9204be61a5f','anirac','{"rank": 2, "of": 3, "value": "1500 Elo", "interval": "1224 to 1776", "games": 8, "provisional": false}');
INSERT INTO "ratings" VALUES('house','5d9411c897f774af3d6ee157','anirac','{"rank": 2, "of": 3, "value": "1500 Elo", "interval": "1250 to 1750", "games": 8, "provisional": false}');
INSERT INTO "ratings" VALUES('Sample Script','f82992daf21234cfa00262be','anirac','{"rank": 1, "of": 3, "value": "1526 Elo", "interval": "1204 to 1847", "games": 8, "provisional": false}');
INSERT INTO "ratings" VALUES('Sample Zip','7be92d2b97f0767a68c16fa5','anirac','{"rank": 3, "of": 3, "value": "1474 Elo", "interval": "1153 to 1796", "games": 8, "provisional": false}');
CREATE TABLE secret (value TEXT);
INSERT INTO "secret" VALUES('3429e42790946d5e6f98f13fe27be4225f0e472d2a7e314d2d769227e385e582');
CREATE TABLE uploads (
    id INTEGER PRIMARY KEY AUTOINCREMENT, account INTEGER, file TEXT, game TEXT, time REAL,
    status TEXT DEFAULT 'queued', reason TEXT DEFAULT '', versions TEXT DEFAULT '');
INSERT INTO "uploads" VALUES(1,1,'17f1b5f27fcd3fa5/first.py',NULL,1.79828413152762031559e+09,'accepted','It is entered for anirac.','62820b43ed48e9204be61a5f');
INSERT INTO "uploads" VALUES(2,3,'177a40f6fcda2b6b/bot.zip',NULL,1.79828413267385149002e+09,'accepted','It is entered for anirac.','7be92d2b97f0767a68c16fa5');
INSERT INTO "uploads" VALUES(3,6,'a42f40b79fdaee18/bot.py',NULL,1.79828413435954570769e+09,'accepted','It is entered for anirac.','d3a83466b87b78d77a95b792');
INSERT INTO "uploads" VALUES(4,1,'77579ff473de3cf2/second.py',NULL,1.79828413671862483028e+09,'accepted','It is entered for anirac.','f82992daf21234cfa00262be');
INSERT INTO "uploads" VALUES(5,1,'67a6f7577492bee0/broken.py',NULL,1.79828414097641873354e+09,'refused','In anirac: exited with status 1 before saying `ready`

The last exchange (> to the bot, < from it):
  > arena 1
  < (no answer)

Its output:
  not written yet','6d499d67dedecd32b4cf217f');
CREATE INDEX by_account ON uploads (account);
CREATE INDEX by_status ON uploads (status);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('accounts',6);
INSERT INTO "sqlite_sequence" VALUES('uploads',5);
COMMIT;
PRAGMA application_id = 0;
PRAGMA user_version = 1;
