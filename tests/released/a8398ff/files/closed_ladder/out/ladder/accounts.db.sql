BEGIN TRANSACTION;
CREATE TABLE accounts (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, is_organiser INTEGER, closes REAL,
    folded TEXT UNIQUE, token_hash TEXT UNIQUE, last_check REAL DEFAULT 0);
INSERT INTO "accounts" VALUES(1,'Sample One',0,NULL,'sample one','d385c31ae27f0ccf9bb6e418cfa002d052fdc1a844729c25cdfd0e75e4a4a1d9',1.79828415367378473274e+09);
INSERT INTO "accounts" VALUES(2,'Sample Two',0,1592222400.0,'sample two','dad4f9b48fcb3afc3531e72ad5f4b2baf6467b24f1c0cf74ac787dc6bb13c57b',1.79828415486875843997e+09);
INSERT INTO "accounts" VALUES(3,'Sample Organiser',1,NULL,'sample organiser','3418982f598df4b8d897d396accbb6bc36d35fafe6e7b637579ac70e1188ec53',0.0);
CREATE TABLE ratings (
    bot TEXT, version TEXT, division TEXT, rating TEXT, PRIMARY KEY (bot, version, division));
INSERT INTO "ratings" VALUES('house','5d9411c897f774af3d6ee157','Open','{"rank": 2, "of": 3, "value": "1500 Elo", "interval": "1064 to 1936", "games": 4, "provisional": false}');
INSERT INTO "ratings" VALUES('house','5d9411c897f774af3d6ee157','Final','{"rank": 1, "of": 2, "value": "1640 Elo", "interval": "1078 to 2201", "games": 2, "provisional": false}');
INSERT INTO "ratings" VALUES('Sample One','45dffc592165ecf3b9ef4b69','Open','{"rank": 3, "of": 3, "value": "1453 Elo", "interval": "1007 to 1898", "games": 4, "provisional": false}');
INSERT INTO "ratings" VALUES('Sample Two','9b4e2c2f2f3c361bb2052fa6','Open','{"rank": 1, "of": 3, "value": "1547 Elo", "interval": "1102 to 1993", "games": 4, "provisional": false}');
INSERT INTO "ratings" VALUES('Sample Two','9b4e2c2f2f3c361bb2052fa6','Final','{"rank": 2, "of": 2, "value": "1360 Elo", "interval": "799 to 1922", "games": 2, "provisional": false}');
CREATE TABLE secret (value TEXT);
INSERT INTO "secret" VALUES('4c5eec8f0d228caa448e21969cdc3515a15f2050388c2feccaf8c335e998222f');
CREATE TABLE uploads (
    id INTEGER PRIMARY KEY AUTOINCREMENT, account INTEGER, file TEXT, game TEXT, time REAL,
    status TEXT DEFAULT 'queued', reason TEXT DEFAULT '', versions TEXT DEFAULT '');
INSERT INTO "uploads" VALUES(1,1,'a2267cfa3b28a615/bot.py',NULL,1.79828415247051262852e+09,'accepted','It is entered for anirac.','45dffc592165ecf3b9ef4b69');
INSERT INTO "uploads" VALUES(2,2,'c95f6788c43cc943/bot.py',NULL,1.79828415369927906986e+09,'accepted','It is entered for anirac.','9b4e2c2f2f3c361bb2052fa6');
CREATE INDEX by_account ON uploads (account);
CREATE INDEX by_status ON uploads (status);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('accounts',3);
INSERT INTO "sqlite_sequence" VALUES('uploads',2);
COMMIT;
PRAGMA application_id = 0;
PRAGMA user_version = 1;
