BEGIN TRANSACTION;
CREATE TABLE contexts (key TEXT PRIMARY KEY, terms TEXT NOT NULL);
INSERT INTO "contexts" VALUES('844a6254a119','{"division": "Forms", "game": {"name": "prisoners-dilemma", "reference": "prisoners-dilemma", "revision": "1", "players": 2, "rules": [["turns", 3], ["reward", 3], ["sucker", 0], ["temptation", 5], ["punishment", 1], ["noise", 0.0], ["stop", 0.0]], "source": null, "teams": [], "rank_by": "points"}, "openings": 0, "limits": {"time": {"base_ms": 60000, "increment_ms": 1000, "moves": 2}, "startup_ms": 20000, "memory": 1073741824}, "seeds_by_seat": false, "common_deals": false, "book": null, "adjudicate": null}');
INSERT INTO "contexts" VALUES('87fe820b09b6','{"division": "Entries", "game": {"name": "prisoners-dilemma", "reference": "prisoners-dilemma", "revision": "1", "players": 2, "rules": [["turns", 3], ["reward", 3], ["sucker", 0], ["temptation", 5], ["punishment", 1], ["noise", 0.0], ["stop", 0.0]], "source": null, "teams": [], "rank_by": "points"}, "openings": 0, "limits": {"time": {"base_ms": 60000, "increment_ms": 1000, "moves": 2}, "startup_ms": 20000, "memory": 1073741824}, "seeds_by_seat": false, "common_deals": false, "book": {"digest": "8e054eb43bf9293da83354a2", "lines": 3}, "adjudicate": null}');
CREATE TABLE details (
            id INTEGER PRIMARY KEY REFERENCES games, setup TEXT NOT NULL, opening INTEGER NOT NULL,
            moves TEXT NOT NULL, movers BLOB NOT NULL, times BLOB NOT NULL, seeds BLOB NOT NULL,
            remarks TEXT);
INSERT INTO "details" VALUES(68719476736,'',0,'d c d c d c',X'000100010001',X'91E25739762C5F39C0FE0139742732395DC5BC38439BFD38',X'FFA909130965B759','[null,{"1":"score cp 35","3":"score cp 35","5":"score cp 35"},{"1":"thinking\r\nthinking\r\nthinking\r\n"},{"1":["legal","view"]}]');
INSERT INTO "details" VALUES(68719476737,'',0,'c d c d c d',X'000100010001',X'4549603984864B391C225139E38E083999E12439E16EFF38',X'C6A5D26D7A69405E','[null,{"0":"score cp 35","2":"score cp 35","4":"score cp 35"},{"0":"thinking\r\nthinking\r\nthinking\r\n"},{"0":["legal","view"]}]');
INSERT INTO "details" VALUES(137438953472,'',0,'d d d d d d',X'000100010001',X'4A4452392498CD384EE0B738F43F8E381482BA395CFB2738',X'1A2A6B3FCB110A23','[null,{},{},{"1":["legal","sync"]}]');
INSERT INTO "details" VALUES(137438953473,'',0,'d d d d d d',X'000100010001',X'0B76253805344A390718C3388514213995AAC938F625CF38',X'683615535C392E3C','[null,{},{},{"0":["legal","sync"]}]');
INSERT INTO "details" VALUES(206158430208,'',0,'d c d c d c',X'000100010001',X'9029193917BE48390CDD9E383AEC01398737EC38DECE3139',X'98B3CB130A02D80B','[null,{"1":"score cp 35","3":"score cp 35","5":"score cp 35"},{"1":"thinking\r\nthinking\r\nthinking\r\n"},{"1":["legal","view"]}]');
INSERT INTO "details" VALUES(206158430209,'',0,'c d c d c d',X'000100010001',X'414E6E3963A16A3982720F393CC5A238AD90E039EB870239',X'AACF4846A2E44E2C','[null,{"0":"score cp 35","2":"score cp 35","4":"score cp 35"},{"0":"thinking\r\nthinking\r\nthinking\r\n"},{"0":["legal","view"]}]');
INSERT INTO "details" VALUES(274877906944,'',2,'d c c d c d',X'000100010001',X'0000000000000000BB2949396CDA2B395A429738B319A538',X'201C034388B34533',NULL);
INSERT INTO "details" VALUES(274877906945,'',2,'d c d c d c',X'000100010001',X'00000000000000009DA99639AB328E398878013908530539',X'E0130657B64CD361',NULL);
INSERT INTO "details" VALUES(343597383680,'',2,'c d c c c c',X'000100010001',X'00000000000000008517B439AEED7A39CD28043947B8F138',X'398B643EA79BB062',NULL);
INSERT INTO "details" VALUES(343597383681,'',2,'c d c c c c',X'000100010001',X'0000000000000000870E76399A7263396AC5FA3842DDE438',X'19802915D7BDA148',NULL);
INSERT INTO "details" VALUES(412316860416,'',2,'d c c d c d',X'000100010001',X'00000000000000001D8AC339DA9756396A0DDD384D8ECB38',X'FA997E480DA12907',NULL);
INSERT INTO "details" VALUES(412316860417,'',2,'d c d c d c',X'000100010001',X'0000000000000000883480399C5B61395D90F5383D45E338',X'0983773C886E745B',NULL);
INSERT INTO "details" VALUES(481036337152,'',2,'c d c d c c',X'000100010001',X'00000000000000004D236E390000C07FE274FA380000C07F',X'08CCDE0989F2EA63','[["illegal","sent a move that is not legal","''x'': it is not one of the legal moves","Choose one of the moves in the `legal` line.","game prisoners-dilemma seat=1 players=2 seed=1676341897 turns=3 reward=3 sucker=0 temptation=5 punishment=1 noise=0.0 stop=0.0\nplayed 0 c\nplayed 1 d\nview mine=d theirs=c points=5,0\nlegal c d\ngo time=60000 increment=1000 moves=2\n","","move x"],{},{},{},{"faults":[[1,["illegal","sent a move that is not legal","''x'': it is not one of the legal moves","Choose one of the moves in the `legal` line.","game prisoners-dilemma seat=1 players=2 seed=1676341897 turns=3 reward=3 sucker=0 temptation=5 punishment=1 noise=0.0 stop=0.0\nplayed 0 c\nplayed 1 d\nview mine=d theirs=c points=5,0\nlegal c d\ngo time=60000 increment=1000 moves=2\n","","move x"],2]],"chance":[]}]');
INSERT INTO "details" VALUES(481036337153,'',2,'c d d c d c',X'000100010001',X'00000000000000000000C07F97AF76390000C07F6D771039',X'5D8A9B73152E2805','[["illegal","sent a move that is not legal","''x'': it is not one of the legal moves","Choose one of the moves in the `legal` line.","game prisoners-dilemma seat=0 players=2 seed=1939573341 turns=3 reward=3 sucker=0 temptation=5 punishment=1 noise=0.0 stop=0.0\nplayed 0 c\nplayed 1 d\nview mine=c theirs=d points=0,5\nlegal c d\ngo time=60000 increment=1000 moves=2\n","","move x"],{},{},{},{"faults":[[0,["illegal","sent a move that is not legal","''x'': it is not one of the legal moves","Choose one of the moves in the `legal` line.","game prisoners-dilemma seat=0 players=2 seed=1939573341 turns=3 reward=3 sucker=0 temptation=5 punishment=1 noise=0.0 stop=0.0\nplayed 0 c\nplayed 1 d\nview mine=c theirs=d points=0,5\nlegal c d\ngo time=60000 increment=1000 moves=2\n","","move x"],2]],"chance":[]}]');
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "facts" VALUES('manifest','{"name": "More keys", "arena_version": "1.0.0", "seeded": true, "publish_logs": true, "pin": true, "divisions": [{"terms": {"division": "Forms", "game": {"name": "prisoners-dilemma", "reference": "prisoners-dilemma", "revision": "1", "players": 2, "rules": [["turns", 3], ["reward", 3], ["sucker", 0], ["temptation", 5], ["punishment", 1], ["noise", 0.0], ["stop", 0.0]], "source": null, "teams": [], "rank_by": "points"}, "openings": 0, "limits": {"time": {"base_ms": 60000, "increment_ms": 1000, "moves": 2}, "startup_ms": 20000, "memory": 1073741824}, "seeds_by_seat": false, "common_deals": false, "book": null, "adjudicate": null}, "context": "844a6254a119", "format": "gauntlet", "rounds": 1, "games": 200, "anchor": null, "entrants": [{"member": {"name": "built", "version": "95c4ff06b324652519b7831c", "time": null}, "runs": "bash made.sh d", "left_out": null, "file": "", "label": "", "network": false, "seed": 1, "withdrew": false}, {"member": {"name": "shell", "version": "2919d45938a80b56626eed4f", "time": null}, "runs": "bash ./shell.sh", "left_out": null, "file": "", "label": "", "network": false, "seed": 2, "withdrew": false}, {"member": {"name": "with_main", "version": "11063daa37ae045facbfb233", "time": null}, "runs": "python main.py", "left_out": null, "file": "", "label": "", "network": false, "seed": 3, "withdrew": false}, {"member": {"name": "nested", "version": "506325e087f11fd718cf4205", "time": null}, "runs": "bash ./only.sh", "left_out": null, "file": "", "label": "", "network": false, "seed": 4, "withdrew": false}], "rank_by": "points", "against": [], "pairings": null, "sources": [], "waits_for": ""}, {"terms": {"division": "Entries", "game": {"name": "prisoners-dilemma", "reference": "prisoners-dilemma", "revision": "1", "players": 2, "rules": [["turns", 3], ["reward", 3], ["sucker", 0], ["temptation", 5], ["punishment", 1], ["noise", 0.0], ["stop", 0.0]], "source": null, "teams": [], "rank_by": "points"}, "openings": 0, "limits": {"time": {"base_ms": 60000, "increment_ms": 1000, "moves": 2}, "startup_ms": 20000, "memory": 1073741824}, "seeds_by_seat": false, "common_deals": false, "book": {"digest": "8e054eb43bf9293da83354a2", "lines": 3}, "adjudicate": null}, "context": "87fe820b09b6", "format": "gauntlet", "rounds": 1, "games": 200, "anchor": "007", "entrants": [{"member": {"name": "007", "version": "1582721a920e77c703abb370", "time": null}, "runs": "bash ./answer.sh c", "left_out": null, "file": "answer.sh", "label": "The agent", "network": false, "seed": 1, "withdrew": false}, {"member": {"name": "no", "version": "9aff17e0922a4016e4e5d1b0", "time": null}, "runs": "bash ./answer.sh --move d", "left_out": null, "file": "answer.sh", "label": "", "network": false, "seed": 2, "withdrew": false}, {"member": {"name": "words", "version": "fe18320ccb84c15cbca7515a", "time": null}, "runs": "bash answer.sh c", "left_out": null, "file": "answer.sh", "label": "", "network": false, "seed": 3, "withdrew": false}, {"member": {"name": "granted", "version": "45f0f332e3353ae3ceaa210d", "time": null}, "runs": "MOVE=\u2026 bash ./answer.sh, with 1 mount", "left_out": null, "file": "answer.sh", "label": "", "network": true, "seed": 4, "withdrew": false}, {"member": {"name": "wrong", "version": "ca5609e7aacfc9cfccc558a7", "time": null}, "runs": "bash ./answer.sh x", "left_out": null, "file": "answer.sh", "label": "", "network": false, "seed": 5, "withdrew": false}], "rank_by": "elo", "against": ["007"], "pairings": null, "sources": [], "waits_for": ""}], "anonymous": false, "people": [{"name": "shell", "id": "", "alias": "", "ids": [], "columns": [], "bots": ["shell"], "problems": []}, {"name": "with_main", "id": "", "alias": "", "ids": [], "columns": [], "bots": ["with_main"], "problems": []}, {"name": "nested", "id": "", "alias": "", "ids": [], "columns": [], "bots": ["nested"], "problems": []}, {"name": "no", "id": "", "alias": "", "ids": [], "columns": [], "bots": ["no"], "problems": []}, {"name": "words", "id": "", "alias": "", "ids": [], "columns": [], "bots": ["words"], "problems": []}, {"name": "granted", "id": "", "alias": "", "ids": [], "columns": [], "bots": ["granted"], "problems": []}, {"name": "wrong", "id": "", "alias": "", "ids": [], "columns": [], "bots": ["wrong"], "problems": []}], "takes_submissions": false, "tuning": null}');
INSERT INTO "facts" VALUES('change','c3faf57dbb2555b8');
CREATE TABLE games (
            id INTEGER PRIMARY KEY, way INTEGER NOT NULL REFERENCES ways,
            plies INTEGER NOT NULL, fingerprint INTEGER NOT NULL, points TEXT);
INSERT INTO "games" VALUES(68719476736,1,6,1348153454,'15,0');
INSERT INTO "games" VALUES(68719476737,2,6,4054657436,'0,15');
INSERT INTO "games" VALUES(137438953472,3,6,410915860,'3,3');
INSERT INTO "games" VALUES(137438953473,4,6,410915860,'3,3');
INSERT INTO "games" VALUES(206158430208,1,6,1348153454,'15,0');
INSERT INTO "games" VALUES(206158430209,2,6,4054657436,'0,15');
INSERT INTO "games" VALUES(274877906944,5,6,3170324950,'5,10');
INSERT INTO "games" VALUES(274877906945,6,6,1348153454,'15,0');
INSERT INTO "games" VALUES(343597383680,5,6,3723059247,'6,11');
INSERT INTO "games" VALUES(343597383681,2,6,3723059247,'6,11');
INSERT INTO "games" VALUES(412316860416,5,6,3170324950,'5,10');
INSERT INTO "games" VALUES(412316860417,6,6,1348153454,'15,0');
INSERT INTO "games" VALUES(481036337152,7,6,1875491903,'3,0');
INSERT INTO "games" VALUES(481036337153,8,6,486623268,'0,5');
CREATE TABLE picks (
            id INTEGER PRIMARY KEY, table_id INTEGER NOT NULL REFERENCES tables,
            rounds INTEGER NOT NULL);
CREATE TABLE strikes (
            context TEXT NOT NULL, member TEXT NOT NULL, timeouts INTEGER NOT NULL,
            PRIMARY KEY (context, member));
CREATE TABLE tables (
            id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE,
            context TEXT NOT NULL REFERENCES contexts, members TEXT NOT NULL);
INSERT INTO "tables" VALUES(1,'79f575f8b6bc','844a6254a119','[["built","95c4ff06b324652519b7831c",null],["shell","2919d45938a80b56626eed4f",null]]');
INSERT INTO "tables" VALUES(2,'7b5206774af5','844a6254a119','[["built","95c4ff06b324652519b7831c",null],["with_main","11063daa37ae045facbfb233",null]]');
INSERT INTO "tables" VALUES(3,'8dc90ace6997','844a6254a119','[["built","95c4ff06b324652519b7831c",null],["nested","506325e087f11fd718cf4205",null]]');
INSERT INTO "tables" VALUES(4,'138da553da99','87fe820b09b6','[["007","1582721a920e77c703abb370",null],["no","9aff17e0922a4016e4e5d1b0",null]]');
INSERT INTO "tables" VALUES(5,'41e6ff738290','87fe820b09b6','[["007","1582721a920e77c703abb370",null],["words","fe18320ccb84c15cbca7515a",null]]');
INSERT INTO "tables" VALUES(6,'3c84142ca1f7','87fe820b09b6','[["007","1582721a920e77c703abb370",null],["granted","45f0f332e3353ae3ceaa210d",null]]');
INSERT INTO "tables" VALUES(7,'d0f3bc89d1ab','87fe820b09b6','[["007","1582721a920e77c703abb370",null],["wrong","ca5609e7aacfc9cfccc558a7",null]]');
CREATE TABLE ways (
            id INTEGER PRIMARY KEY, seating TEXT NOT NULL, scores TEXT NOT NULL,
            ending TEXT NOT NULL, fault_seat INTEGER, fault_kind TEXT,
            sandboxed INTEGER NOT NULL, more_faults TEXT);
INSERT INTO "ways" VALUES(1,'0,1','1,0','finished',NULL,NULL,0,NULL);
INSERT INTO "ways" VALUES(2,'1,0','0,1','finished',NULL,NULL,0,NULL);
INSERT INTO "ways" VALUES(3,'0,1','0.5,0.5','finished',NULL,NULL,0,NULL);
INSERT INTO "ways" VALUES(4,'1,0','0.5,0.5','finished',NULL,NULL,0,NULL);
INSERT INTO "ways" VALUES(5,'0,1','0,1','finished',NULL,NULL,0,NULL);
INSERT INTO "ways" VALUES(6,'1,0','1,0','finished',NULL,NULL,0,NULL);
INSERT INTO "ways" VALUES(7,'0,1','1,0','fault',1,'illegal',0,NULL);
INSERT INTO "ways" VALUES(8,'1,0','0,1','fault',0,'illegal',0,NULL);
CREATE INDEX ways_by_result ON ways (seating, scores);
COMMIT;
PRAGMA application_id = 1095913025;
PRAGMA user_version = 2;
