BEGIN TRANSACTION;
CREATE TABLE contexts (key TEXT PRIMARY KEY, terms TEXT NOT NULL);
INSERT INTO "contexts" VALUES('c3f635e9b154','{"division": "prisoners-dilemma", "game": {"name": "prisoners-dilemma", "reference": "prisoners-dilemma", "revision": "1", "players": 2, "rules": [["turns", 6], ["reward", 3], ["sucker", 0], ["temptation", 5], ["punishment", 1], ["noise", 0.2], ["stop", 0.0]], "source": null, "teams": [], "rank_by": "points"}, "openings": 0, "limits": {"time": {"base_ms": 10000, "increment_ms": null}, "startup_ms": 10000, "memory": 1073741824}, "seeds_by_seat": false}');
INSERT INTO "contexts" VALUES('197fbaa36b2a','{"division": "light-cycles", "game": {"name": "light-cycles", "reference": "light-cycles", "revision": "1", "players": 3, "rules": [["size", 7], ["obstacles", 3]], "source": null, "teams": [], "rank_by": "elo"}, "openings": 0, "limits": {"time": {"base_ms": 10000, "increment_ms": null}, "startup_ms": 10000, "memory": 1073741824}, "seeds_by_seat": false}');
CREATE TABLE details (
            id INTEGER PRIMARY KEY REFERENCES games, setup TEXT NOT NULL, opening INTEGER NOT NULL,
            moves TEXT NOT NULL, movers BLOB NOT NULL, times BLOB NOT NULL, seeds BLOB NOT NULL,
            remarks TEXT);
INSERT INTO "details" VALUES(68719476736,'6 3:0 5:0 5:1 applied',0,'d c d c d c c d c c c d',X'000100010001000100010001',X'A8CF0F3AB5A06D3A924E563ADCB4393A72FE3E3A80F25F3A6197593A8531533AB8A13F3AB45D513A00000000A6BF773A',X'D787FE70BCD36522','[null,{"0":"turn 1","1":"turn 1","2":"turn 2","3":"turn 2","4":"turn 3","5":"turn 3","6":"turn 4","7":"turn 4","8":"turn 5","9":"turn 5","10":"turn 6","11":"turn 6"},{},{}]');
INSERT INTO "details" VALUES(68719476737,'6 3:0 5:0 5:1 applied',0,'d c d c d d c c c c c d',X'000100010001000100010001',X'2326A63AD2E00B3AC1EA783AE8DB823A00000000000000008C71043A4F9E713A9E28473A90E7483A5110833AD72C543A',X'EF9AC40498400F01','[null,{"0":"turn 1","1":"turn 1","2":"turn 2","3":"turn 2","4":"turn 3","5":"turn 3","6":"turn 4","7":"turn 4","8":"turn 5","9":"turn 5","10":"turn 6","11":"turn 6"},{},{}]');
INSERT INTO "details" VALUES(137438953472,'6 0:0 4:1 5:1 applied',0,'d d c c d c c c c c c d',X'000100010001000100010001',X'3C00133A187D813AF3F7423A7CB0493A0000C07F7FA9593A0000C07FBFFB7C3A0000C07FCB1E6A3A0000C07FC7DE663A',X'508DAA399144C037','[["illegal","sent a move that is not legal","''doops'': it is not one of the legal moves","Choose one of the moves in the `legal` line.","played 0 c\nplayed 1 c\nview mine=dc theirs=dc points=4,4\nlegal c d\ngo time=10000\n","","move doops"],{"0":"turn 1","1":"turn 1","2":"turn 2","3":"turn 2","5":"turn 3","7":"turn 4","9":"turn 5","11":"turn 6"},{},{},{"faults":[[0,["illegal","sent a move that is not legal","''doops'': it is not one of the legal moves","Choose one of the moves in the `legal` line.","played 0 c\nplayed 1 c\nview mine=dc theirs=dc points=4,4\nlegal c d\ngo time=10000\n","","move doops"],4]],"chance":[]}]');
INSERT INTO "details" VALUES(137438953473,'6 0:0 4:1 5:1 applied',0,'d d c c c d c d d d c d',X'000100010001000100010001',X'00000000F47A753A7E576D3AEE5A463AED3D6D3A0000C07F4D70583A0000C07F56D0763A0000C07F83BB613A0000C07F',X'48755025295F2E43','[["illegal","sent a move that is not legal","''doops'': it is not one of the legal moves","Choose one of the moves in the `legal` line.","played 0 c\nplayed 1 c\nview mine=dc theirs=dc points=4,4\nlegal c d\ngo time=10000\n","","move doops"],{"0":"turn 1","1":"turn 1","2":"turn 2","3":"turn 2","4":"turn 3","6":"turn 4","8":"turn 5","10":"turn 6"},{},{},{"faults":[[1,["illegal","sent a move that is not legal","''doops'': it is not one of the legal moves","Choose one of the moves in the `legal` line.","played 0 c\nplayed 1 c\nview mine=dc theirs=dc points=4,4\nlegal c d\ngo time=10000\n","","move doops"],4]],"chance":[]}]');
INSERT INTO "details" VALUES(206158430208,'6',0,'d c d c d d c c d d d c',X'000100010001000100010001',X'A71E0A3A06026B3AA561643A9C34503A0000C07F506D5D3A0000C07F000000000000C07FCE332F3A0000C07F0179613A',X'D7D7C667387A1518','[["illegal","sent a move that is not legal","''doops'': it is not one of the legal moves","Choose one of the moves in the `legal` line.","played 0 d\nplayed 1 c\nview mine=dd theirs=cc points=10,0\nlegal c d\ngo time=10000\n","","move doops"],{"0":"turn 1","1":"turn 1","2":"turn 2","3":"turn 2","5":"turn 3","7":"turn 4","9":"turn 5","11":"turn 6"},{},{},{"faults":[[0,["illegal","sent a move that is not legal","''doops'': it is not one of the legal moves","Choose one of the moves in the `legal` line.","played 0 d\nplayed 1 c\nview mine=dd theirs=cc points=10,0\nlegal c d\ngo time=10000\n","","move doops"],4]],"chance":[]}]');
INSERT INTO "details" VALUES(206158430209,'6',0,'d d c d c d c d d d c c',X'000100010001000100010001',X'E305213A77AB433AE5612B3A08BD94388BA52B390000C07F7062283A0000C07F7468133A0000C07FB20E0E3A0000C07F',X'517DFD76F798E216','[["illegal","sent a move that is not legal","''doops'': it is not one of the legal moves","Choose one of the moves in the `legal` line.","played 0 c\nplayed 1 d\nview mine=dd theirs=dc points=6,1\nlegal c d\ngo time=10000\n","","move doops"],{"0":"turn 1","1":"turn 1","2":"turn 2","3":"turn 2","4":"turn 3","6":"turn 4","8":"turn 5","10":"turn 6"},{},{},{"faults":[[1,["illegal","sent a move that is not legal","''doops'': it is not one of the legal moves","Choose one of the moves in the `legal` line.","played 0 c\nplayed 1 d\nview mine=dd theirs=dc points=6,1\nlegal c d\ngo time=10000\n","","move doops"],4]],"chance":[]}]');
INSERT INTO "details" VALUES(274877906944,'1,1 3,1 0,0 2,2',0,'e n s s n w',X'000102000102',X'918E583A768E943A475F213AAD030A3A07E77D3A4E48163A',X'C5C37778A04ADF0DC6E84B6E','[null,{"0":"turn 1","1":"turn 1","2":"turn 1","3":"turn 2","4":"turn 2","5":"turn 2"},{},{}]');
INSERT INTO "details" VALUES(274877906945,'1,1 3,1 0,0 2,2',0,'s s e e w n',X'000102000102',X'78D0963A90FF8D3ABE267C3A307C733A703F513A99C43E3A',X'3A9B7775BE11E906D90E967C','[null,{"0":"turn 1","1":"turn 1","2":"turn 1","3":"turn 2","4":"turn 2","5":"turn 2"},{},{}]');
INSERT INTO "details" VALUES(274877906946,'1,1 3,1 0,0 2,2',0,'w e n w n s',X'000102000102',X'EB1A953AFD7A2E3A311752392248073AC7EE783A3739813A',X'4750A24E917D4C73DC5ABF4A','[null,{"0":"turn 1","1":"turn 1","2":"turn 1","3":"turn 2","4":"turn 2","5":"turn 2"},{},{}]');
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "facts" VALUES('secret','a47b1065f0585e53144c8276ed3e14d88dabf680e46ff43e11ee02c02b598dbb');
INSERT INTO "facts" VALUES('manifest','{"name": "league", "arena_version": "1.0.0", "seeded": false, "publish_logs": true, "pin": true, "divisions": [{"terms": {"division": "prisoners-dilemma", "game": {"name": "prisoners-dilemma", "reference": "prisoners-dilemma", "revision": "1", "players": 2, "rules": [["turns", 6], ["reward", 3], ["sucker", 0], ["temptation", 5], ["punishment", 1], ["noise", 0.2], ["stop", 0.0]], "source": null, "teams": [], "rank_by": "points"}, "openings": 0, "limits": {"time": {"base_ms": 10000, "increment_ms": null}, "startup_ms": 10000, "memory": 1073741824}, "seeds_by_seat": false}, "context": "c3f635e9b154", "format": "round-robin", "rounds": 1, "games": 200, "anchor": null, "entrants": [{"member": {"name": "one", "version": "6877649c6b3794df4b6a004a", "time": null}, "runs": "bash ./bot.sh", "left_out": null, "file": "bot.sh"}, {"member": {"name": "two", "version": "6877649c6b3794df4b6a004a", "time": {"base_ms": 60000, "increment_ms": 1000}}, "runs": "bash ./bot.sh", "left_out": null, "file": "bot.sh"}, {"member": {"name": "cheat", "version": "cc20f9d912ed6a1169804bd6", "time": null}, "runs": "bash ./bot.sh oops", "left_out": null, "file": "bot.sh"}], "rank_by": "points"}, {"terms": {"division": "light-cycles", "game": {"name": "light-cycles", "reference": "light-cycles", "revision": "1", "players": 3, "rules": [["size", 7], ["obstacles", 3]], "source": null, "teams": [], "rank_by": "elo"}, "openings": 0, "limits": {"time": {"base_ms": 10000, "increment_ms": null}, "startup_ms": 10000, "memory": 1073741824}, "seeds_by_seat": false}, "context": "197fbaa36b2a", "format": "round-robin", "rounds": 1, "games": 200, "anchor": null, "entrants": [{"member": {"name": "one", "version": "6877649c6b3794df4b6a004a", "time": null}, "runs": "bash ./bot.sh", "left_out": null, "file": "bot.sh"}, {"member": {"name": "two", "version": "6877649c6b3794df4b6a004a", "time": {"base_ms": 60000, "increment_ms": 1000}}, "runs": "bash ./bot.sh", "left_out": null, "file": "bot.sh"}, {"member": {"name": "cheat", "version": "cc20f9d912ed6a1169804bd6", "time": null}, "runs": "bash ./bot.sh oops", "left_out": null, "file": "bot.sh"}], "rank_by": "elo"}]}');
INSERT INTO "facts" VALUES('change','7a388c218d2680bf');
CREATE TABLE games (
            id INTEGER PRIMARY KEY, way INTEGER NOT NULL REFERENCES ways,
            plies INTEGER NOT NULL, fingerprint INTEGER NOT NULL, points TEXT);
INSERT INTO "games" VALUES(68719476736,1,12,1388883580,'18,13');
INSERT INTO "games" VALUES(68719476737,2,12,1272628717,'17,12');
INSERT INTO "games" VALUES(137438953472,3,12,900951202,'0,15');
INSERT INTO "games" VALUES(137438953473,4,12,3223841463,'5,0');
INSERT INTO "games" VALUES(206158430208,3,12,2216601198,'0,5');
INSERT INTO "games" VALUES(206158430209,4,12,2105189216,'5,0');
INSERT INTO "games" VALUES(274877906944,5,6,4257064353,'1,1,3');
INSERT INTO "games" VALUES(274877906945,7,6,2051274214,'1,1,3');
INSERT INTO "games" VALUES(274877906946,6,6,2107038113,'1,1,1');
CREATE TABLE picks (
            id INTEGER PRIMARY KEY, table_id INTEGER NOT NULL REFERENCES tables,
            rounds INTEGER NOT NULL);
CREATE TABLE strikes (
            context TEXT NOT NULL, member TEXT NOT NULL, timeouts INTEGER NOT NULL,
            PRIMARY KEY (context, member));
CREATE TABLE tables (
            id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE,
            context TEXT NOT NULL REFERENCES contexts, members TEXT NOT NULL);
INSERT INTO "tables" VALUES(1,'91c36551b778','c3f635e9b154','[["one","6877649c6b3794df4b6a004a",null],["two","6877649c6b3794df4b6a004a",[60000,1000]]]');
INSERT INTO "tables" VALUES(2,'3421bb970932','c3f635e9b154','[["cheat","cc20f9d912ed6a1169804bd6",null],["one","6877649c6b3794df4b6a004a",null]]');
INSERT INTO "tables" VALUES(3,'0ba1007cbc06','c3f635e9b154','[["cheat","cc20f9d912ed6a1169804bd6",null],["two","6877649c6b3794df4b6a004a",[60000,1000]]]');
INSERT INTO "tables" VALUES(4,'3dc3b38c619e','197fbaa36b2a','[["cheat","cc20f9d912ed6a1169804bd6",null],["one","6877649c6b3794df4b6a004a",null],["two","6877649c6b3794df4b6a004a",[60000,1000]]]');
CREATE TABLE ways (
            id INTEGER PRIMARY KEY, seating TEXT NOT NULL, scores TEXT NOT NULL,
            ending TEXT NOT NULL, fault_seat INTEGER, fault_kind TEXT,
            sandboxed INTEGER NOT NULL, more_faults TEXT);
INSERT INTO "ways" VALUES(1,'0,1','1,0','finished',NULL,NULL,1,NULL);
INSERT INTO "ways" VALUES(2,'1,0','1,0','finished',NULL,NULL,1,NULL);
INSERT INTO "ways" VALUES(3,'0,1','0,1','fault',0,'illegal',1,NULL);
INSERT INTO "ways" VALUES(4,'1,0','1,0','fault',1,'illegal',1,NULL);
INSERT INTO "ways" VALUES(5,'0,2,1','0.16666666666666666,0.16666666666666666,0.6666666666666666','last-one',NULL,NULL,1,NULL);
INSERT INTO "ways" VALUES(6,'1,0,2','0.3333333333333333,0.3333333333333333,0.3333333333333333','crash',NULL,NULL,1,NULL);
INSERT INTO "ways" VALUES(7,'2,1,0','0.16666666666666666,0.16666666666666666,0.6666666666666666','last-one',NULL,NULL,1,NULL);
CREATE INDEX ways_by_result ON ways (seating, scores);
COMMIT;
PRAGMA application_id = 1095913025;
PRAGMA user_version = 2;
