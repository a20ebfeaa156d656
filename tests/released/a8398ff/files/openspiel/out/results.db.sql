BEGIN TRANSACTION;
CREATE TABLE contexts (key TEXT PRIMARY KEY, terms TEXT NOT NULL);
INSERT INTO "contexts" VALUES('0858a548fe90','{"division": "Noughts", "game": {"name": "openspiel:tic_tac_toe", "reference": "openspiel:tic_tac_toe", "revision": "1", "players": 2, "rules": [], "source": null, "teams": [], "rank_by": "elo"}, "openings": 2, "limits": {"time": {"base_ms": 10000, "increment_ms": null, "moves": null}, "startup_ms": 10000, "memory": 1073741824}, "seeds_by_seat": false, "common_deals": false, "book": null, "adjudicate": null}');
INSERT INTO "contexts" VALUES('ef8210adac3d','{"division": "Poker", "game": {"name": "openspiel:kuhn_poker", "reference": "openspiel:kuhn_poker", "revision": "1", "players": 2, "rules": [], "source": null, "teams": [], "rank_by": "elo"}, "openings": 0, "limits": {"time": {"base_ms": 10000, "increment_ms": null, "moves": null}, "startup_ms": 10000, "memory": 1073741824}, "seeds_by_seat": false, "common_deals": false, "book": null, "adjudicate": null}');
CREATE TABLE details (
            id INTEGER PRIMARY KEY REFERENCES games, setup TEXT NOT NULL, opening INTEGER NOT NULL,
            moves TEXT NOT NULL, movers BLOB NOT NULL, times BLOB NOT NULL, seeds BLOB NOT NULL,
            remarks TEXT);
INSERT INTO "details" VALUES(68719476736,'',2,'4 5 6 2 7 3 1',X'00010001000100',X'0000000000000000643C0739F9A58839BF258938688AB738D2DC0938',X'1B939A73DF38BD3D',NULL);
INSERT INTO "details" VALUES(68719476737,'',2,'4 5 3 2 1 0 8 7 6',X'000100010001000100',X'00000000000000009C13FF387C69E03876266138C83E3E380C472E380C085D3811B51538',X'3400197159E30116',NULL);
INSERT INTO "details" VALUES(68719476738,'',2,'4 0 7 5 6 8 3 1 2',X'000100010001000100',X'00000000000000009DCD87386C063839FCA52D386EB41A397893D53883DBA538AA0B9E38',X'3E8DC11EE289692F',NULL);
INSERT INTO "details" VALUES(68719476739,'',2,'4 0 7 8 6 5 3 1 2',X'000100010001000100',X'0000000000000000A9BAAA38C75D2D39494FAA382E3F2A3874E9003831A11B38A0AD1C38',X'D5B1A10A6662C75B',NULL);
INSERT INTO "details" VALUES(137438953472,'0,1',0,'0 0',X'0001',X'D357703918940039',X'E5AF7D54025D6E39',NULL);
INSERT INTO "details" VALUES(137438953473,'0,1',0,'1 0',X'0001',X'4FC814396CC95838',X'A2B9B51871B57F4B',NULL);
INSERT INTO "details" VALUES(137438953474,'1,2',0,'0 0',X'0001',X'4A970C3910D04E39',X'E642DF0CAB130301',NULL);
INSERT INTO "details" VALUES(137438953475,'1,2',0,'0 0',X'0001',X'5FFDE938103C7B38',X'ECAAE76CAA6CA44B',NULL);
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "facts" VALUES('secret','047da9774f08b01fe1c88bd11496f95a21072acdb6b8aa546903e531f499c8cf');
INSERT INTO "facts" VALUES('manifest','{"name": "league", "arena_version": "1.0.0", "seeded": false, "publish_logs": true, "pin": true, "divisions": [{"terms": {"division": "Noughts", "game": {"name": "openspiel:tic_tac_toe", "reference": "openspiel:tic_tac_toe", "revision": "1", "players": 2, "rules": [], "source": null, "teams": [], "rank_by": "elo"}, "openings": 2, "limits": {"time": {"base_ms": 10000, "increment_ms": null, "moves": null}, "startup_ms": 10000, "memory": 1073741824}, "seeds_by_seat": false, "common_deals": false, "book": null, "adjudicate": null}, "context": "0858a548fe90", "format": "round-robin", "rounds": 2, "games": 200, "anchor": null, "entrants": [{"member": {"name": "plain", "version": "5d9411c897f774af3d6ee157", "time": null}, "runs": "python ./plain.py", "left_out": null, "file": "", "label": "", "network": false, "seed": 1, "withdrew": false}, {"member": {"name": "other", "version": "5d9411c897f774af3d6ee157", "time": null}, "runs": "python ./plain.py", "left_out": null, "file": "plain.py", "label": "", "network": false, "seed": 2, "withdrew": false}], "rank_by": "elo", "against": [], "pairings": null, "sources": [], "waits_for": ""}, {"terms": {"division": "Poker", "game": {"name": "openspiel:kuhn_poker", "reference": "openspiel:kuhn_poker", "revision": "1", "players": 2, "rules": [], "source": null, "teams": [], "rank_by": "elo"}, "openings": 0, "limits": {"time": {"base_ms": 10000, "increment_ms": null, "moves": null}, "startup_ms": 10000, "memory": 1073741824}, "seeds_by_seat": false, "common_deals": false, "book": null, "adjudicate": null}, "context": "ef8210adac3d", "format": "round-robin", "rounds": 2, "games": 200, "anchor": null, "entrants": [{"member": {"name": "plain", "version": "5d9411c897f774af3d6ee157", "time": null}, "runs": "python ./plain.py", "left_out": null, "file": "", "label": "", "network": false, "seed": 1, "withdrew": false}, {"member": {"name": "other", "version": "5d9411c897f774af3d6ee157", "time": null}, "runs": "python ./plain.py", "left_out": null, "file": "plain.py", "label": "", "network": false, "seed": 2, "withdrew": false}], "rank_by": "points", "against": [], "pairings": null, "sources": [], "waits_for": ""}], "anonymous": false, "people": [{"name": "plain", "id": "", "alias": "", "ids": [], "columns": [], "bots": ["plain"], "problems": []}, {"name": "other", "id": "", "alias": "", "ids": [], "columns": [], "bots": ["other"], "problems": []}], "takes_submissions": false, "tuning": null}');
INSERT INTO "facts" VALUES('change','d7b7cf5c6ce2102d');
CREATE TABLE games (
            id INTEGER PRIMARY KEY, way INTEGER NOT NULL REFERENCES ways,
            plies INTEGER NOT NULL, fingerprint INTEGER NOT NULL, points TEXT);
INSERT INTO "games" VALUES(68719476736,1,7,195830007,'1,-1');
INSERT INTO "games" VALUES(68719476737,2,9,507364074,'0,0');
INSERT INTO "games" VALUES(68719476738,1,9,3884362080,'1,-1');
INSERT INTO "games" VALUES(68719476739,3,9,1304790439,'1,-1');
INSERT INTO "games" VALUES(137438953472,4,2,1848117841,'-1,1');
INSERT INTO "games" VALUES(137438953473,5,2,1877631078,'1,-1');
INSERT INTO "games" VALUES(137438953474,4,2,3082909210,'-1,1');
INSERT INTO "games" VALUES(137438953475,6,2,3082909210,'-1,1');
CREATE TABLE picks (
            id INTEGER PRIMARY KEY, table_id INTEGER NOT NULL REFERENCES tables,
            rounds INTEGER NOT NULL);
CREATE TABLE strikes (
            context TEXT NOT NULL, member TEXT NOT NULL, timeouts INTEGER NOT NULL,
            PRIMARY KEY (context, member));
CREATE TABLE tables (
            id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE,
            context TEXT NOT NULL REFERENCES contexts, members TEXT NOT NULL);
INSERT INTO "tables" VALUES(1,'9b98f0c1c6d0','0858a548fe90','[["other","5d9411c897f774af3d6ee157",null],["plain","5d9411c897f774af3d6ee157",null]]');
INSERT INTO "tables" VALUES(2,'bcca313e8baa','ef8210adac3d','[["other","5d9411c897f774af3d6ee157",null],["plain","5d9411c897f774af3d6ee157",null]]');
CREATE TABLE ways (
            id INTEGER PRIMARY KEY, seating TEXT NOT NULL, scores TEXT NOT NULL,
            ending TEXT NOT NULL, fault_seat INTEGER, fault_kind TEXT,
            sandboxed INTEGER NOT NULL, more_faults TEXT);
INSERT INTO "ways" VALUES(1,'0,1','1,0','finished',NULL,NULL,1,NULL);
INSERT INTO "ways" VALUES(2,'1,0','0.5,0.5','finished',NULL,NULL,1,NULL);
INSERT INTO "ways" VALUES(3,'1,0','1,0','finished',NULL,NULL,1,NULL);
INSERT INTO "ways" VALUES(4,'0,1','0.25,0.75','finished',NULL,NULL,1,NULL);
INSERT INTO "ways" VALUES(5,'1,0','0.75,0.25','finished',NULL,NULL,1,NULL);
INSERT INTO "ways" VALUES(6,'1,0','0.25,0.75','finished',NULL,NULL,1,NULL);
CREATE INDEX ways_by_result ON ways (seating, scores);
COMMIT;
PRAGMA application_id = 1095913025;
PRAGMA user_version = 2;
