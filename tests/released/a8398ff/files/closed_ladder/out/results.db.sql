BEGIN TRANSACTION;
CREATE TABLE contexts (key TEXT PRIMARY KEY, terms TEXT NOT NULL);
INSERT INTO "contexts" VALUES('b71c6a0b6401','{"division": "Open", "game": {"name": "anirac", "reference": "anirac", "revision": "1", "players": 2, "rules": [["size", 3], ["flips", "any"], ["ko", false], ["swap", false], ["max_plies", 36]], "source": null, "teams": [], "rank_by": "elo"}, "openings": 2, "limits": {"time": {"base_ms": 10000, "increment_ms": null, "moves": null}, "startup_ms": 10000, "memory": 1073741824}, "seeds_by_seat": false, "common_deals": true, "book": null, "adjudicate": null}');
INSERT INTO "contexts" VALUES('7d9a8e9ba81b','{"division": "Final", "game": {"name": "anirac", "reference": "anirac", "revision": "1", "players": 2, "rules": [["size", 3], ["flips", "any"], ["ko", false], ["swap", false], ["max_plies", 36]], "source": null, "teams": [], "rank_by": "elo"}, "openings": 2, "limits": {"time": {"base_ms": 10000, "increment_ms": null, "moves": null}, "startup_ms": 10000, "memory": 1073741824}, "seeds_by_seat": false, "common_deals": false, "book": null, "adjudicate": null}');
INSERT INTO "contexts" VALUES('ef1e45b2af7f','{"division": "Open", "game": {"name": "anirac", "reference": "anirac", "revision": "1", "players": 2, "rules": [["size", 3], ["flips", "any"], ["ko", false], ["swap", false], ["max_plies", 36]], "source": null, "teams": [], "rank_by": "elo"}, "openings": 2, "limits": {"time": {"base_ms": 10000, "increment_ms": null, "moves": null}, "startup_ms": 10000, "memory": 1073741824}, "seeds_by_seat": false, "common_deals": true, "book": null, "adjudicate": null}');
CREATE TABLE details (
            id INTEGER PRIMARY KEY REFERENCES games, setup TEXT NOT NULL, opening INTEGER NOT NULL,
            moves TEXT NOT NULL, movers BLOB NOT NULL, times BLOB NOT NULL, seeds BLOB NOT NULL,
            remarks TEXT);
INSERT INTO "details" VALUES(68719476736,'',2,'a2 b1 b2 a3 b1-b2 a2-b2 a2-b1 b1-b2 a2-b2 c3 a2-b1 c1 b3 c2 b2-c2',X'000100010001000100010001000100',X'0000000000000000766532398C801339D76D9738D2CA68382D983B386AA130389F9C1E3892312E3810B82B3852F22838906217382ED51A38989F1538',X'E8178C670364DE0F',NULL);
INSERT INTO "details" VALUES(68719476737,'',2,'a2 b1 b2 a1 b1-b2 c3',X'000100010001',X'0000000000000000D8092E394B9D073906C656382A622B38',X'E8178C670364DE0F',NULL);
INSERT INTO "details" VALUES(137438953472,'',2,'a2 b1 c2 a3 a2-b1 b2 c1 b2-c1 c3',X'000100010001000100',X'0000000000000000A6EB6C3912FFEA38D1CD7E3812DD3D38DA432238F3ED2138C8E71E38',X'E8178C670364DE0F',NULL);
INSERT INTO "details" VALUES(137438953473,'',2,'a2 b1 b2 c3 c2 a2-b1 a1 b3',X'0001000100010001',X'000000000000000072713439B36160391336773901110C3ADC3B8438D1351B38',X'E8178C670364DE0F',NULL);
INSERT INTO "details" VALUES(206158430208,'',2,'a2 b1 b2 c3 a2-b1 b3',X'000100010001',X'0000000000000000A70C4839C9314939B1711539D98E9A38',X'E8178C670364DE0F',NULL);
INSERT INTO "details" VALUES(206158430209,'',2,'a2 b1 c2 a1 b2 c3 a3 a1-a2',X'0001000100010001',X'0000000000000000BAD7DC387ED629399A456138714BD438C48D4B380D50BF38',X'E8178C670364DE0F',NULL);
INSERT INTO "details" VALUES(274877906944,'',2,'b3 b1 a2 a3 a2-b1 a1 a2-b1 c2',X'0001000100010001',X'0000000000000000F79122392FE1133971168C38A27F4938C3233C38F64F1338',X'A44A203B3E6DEA2E',NULL);
INSERT INTO "details" VALUES(274877906945,'',2,'b3 b1 c3 a2 a3 b2 a2-a3 b2-b3 b3-c3 c2 a2-a3',X'0001000100010001000100',X'0000000000000000A8E70439F684DB38991B4738855F4438691D9C3A9D379738B4C09338176441385CA71E38',X'A44A203B3E6DEA2E',NULL);
INSERT INTO "details" VALUES(343597383680,'',2,'b3 b1 c1 a3 b1-c1 a3-b3 c3 a1 b3-c3 a1-b1 b2',X'0001000100010001000100',X'0000000000000000C8DD14397E559B38ECB14738B1F50B38B566093839C7F0376D44E63780D9E437F456E337',X'A44A203B3E6DEA2E',NULL);
INSERT INTO "details" VALUES(343597383681,'',2,'b3 b1 c3 b2 a3 b2-c3 b3-c3 b3-c3 a2 b2-c3 c2 b2-c2 b3-c2 a2-b1',X'0001000100010001000100010001',X'0000000000000000C946AB386EC1BA38342FEF37D418C63774ADC5377C900E38F038CB379611C33773820738BFDB0938BCE7E13783A4C137',X'A44A203B3E6DEA2E',NULL);
INSERT INTO "details" VALUES(412316860416,'',2,'b3 b1 a2 a3 a2-b1 c3 a2-b1 b3-c3 a2-b3 b2 a2-b3 a2-b1 a2-b1 a2-a3 b2-c3',X'000100010001000100010001000100',X'0000000000000000A03E0839E23C9C38153C193826AFC637E460B537D737AC377401CF372FBDCD371AD7B037A3E3AC370DAEA737CA0EA3374893AE37',X'A44A203B3E6DEA2E',NULL);
INSERT INTO "details" VALUES(412316860417,'',2,'b3 b1 c1 b1-c1 b1-c1 a1 b1-c1 a1-b1 a1-b1 b1-c1 b1-c1',X'0001000100010001000100',X'00000000000000004D171C3828531F38D3C4BC37C379B737F679AD37D6BAAC377E09AA372291AE37F286A837',X'A44A203B3E6DEA2E',NULL);
INSERT INTO "details" VALUES(481036337152,'',2,'a2 a1 c3 c1 b3 b1',X'000100010001',X'00000000000000008F470F39D1C0DE386CEF0D38E269F737',X'DC8BA1748A6A3E41',NULL);
INSERT INTO "details" VALUES(481036337153,'',2,'a2 a1 c1 a3 b1 b2 c3 b1-b2',X'0001000100010001',X'00000000000000000612C838BCC6AD38F99DF1371EF5C837F946D2378C86BC37',X'B259505A48AC8446',NULL);
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "facts" VALUES('secret','7cff2188da6c3d9e04f235075b6b2a5eba93a798a9a4d23f8ae55033c5e89c05');
INSERT INTO "facts" VALUES('fresh deals','1592222400.0');
INSERT INTO "facts" VALUES('manifest','{"name": "Sample contest", "arena_version": "1.0.0", "seeded": false, "publish_logs": false, "pin": true, "divisions": [{"terms": {"division": "Open", "game": {"name": "anirac", "reference": "anirac", "revision": "1", "players": 2, "rules": [["size", 3], ["flips", "any"], ["ko", false], ["swap", false], ["max_plies", 36]], "source": null, "teams": [], "rank_by": "elo"}, "openings": 2, "limits": {"time": {"base_ms": 10000, "increment_ms": null, "moves": null}, "startup_ms": 10000, "memory": 1073741824}, "seeds_by_seat": false, "common_deals": true, "book": null, "adjudicate": null}, "context": "ef1e45b2af7f", "format": "round-robin", "rounds": 1, "games": 200, "anchor": null, "entrants": [{"member": {"name": "house", "version": "5d9411c897f774af3d6ee157", "time": null}, "runs": "python ./plain.py", "left_out": null, "file": "plain.py", "label": "", "network": false, "seed": 1, "withdrew": false}, {"member": {"name": "Sample One", "version": "45dffc592165ecf3b9ef4b69", "time": null}, "runs": "python ./bot.py", "left_out": null, "file": "", "label": "", "network": false, "seed": 2, "withdrew": false}, {"member": {"name": "Sample Two", "version": "9b4e2c2f2f3c361bb2052fa6", "time": null}, "runs": "python ./bot.py", "left_out": null, "file": "", "label": "", "network": false, "seed": 3, "withdrew": false}], "rank_by": "elo", "against": [], "pairings": null, "sources": [], "waits_for": ""}, {"terms": {"division": "Final", "game": {"name": "anirac", "reference": "anirac", "revision": "1", "players": 2, "rules": [["size", 3], ["flips", "any"], ["ko", false], ["swap", false], ["max_plies", 36]], "source": null, "teams": [], "rank_by": "elo"}, "openings": 2, "limits": {"time": {"base_ms": 10000, "increment_ms": null, "moves": null}, "startup_ms": 10000, "memory": 1073741824}, "seeds_by_seat": false, "common_deals": false, "book": null, "adjudicate": null}, "context": "7d9a8e9ba81b", "format": "knockout", "rounds": 1, "games": 200, "anchor": null, "entrants": [{"member": {"name": "Sample Two", "version": "9b4e2c2f2f3c361bb2052fa6", "time": null}, "runs": "python ./bot.py", "left_out": null, "file": "", "label": "", "network": false, "seed": 1, "withdrew": false}, {"member": {"name": "house", "version": "5d9411c897f774af3d6ee157", "time": null}, "runs": "python ./plain.py", "left_out": null, "file": "plain.py", "label": "", "network": false, "seed": 2, "withdrew": false}], "rank_by": "elo", "against": [], "pairings": null, "sources": [["Open", 2]], "waits_for": ""}], "anonymous": true, "people": [{"name": "Sample One", "id": "", "alias": "Coral Panda 70", "ids": [], "columns": [], "bots": ["Sample One"], "problems": []}, {"name": "Sample Two", "id": "", "alias": "Ochre Crane 65", "ids": [], "columns": [], "bots": ["Sample Two"], "problems": []}], "takes_submissions": true, "tuning": null}');
INSERT INTO "facts" VALUES('final','yes');
INSERT INTO "facts" VALUES('change','b415fd413e79c092');
CREATE TABLE games (
            id INTEGER PRIMARY KEY, way INTEGER NOT NULL REFERENCES ways,
            plies INTEGER NOT NULL, fingerprint INTEGER NOT NULL, points TEXT);
INSERT INTO "games" VALUES(68719476736,1,15,2294661196,NULL);
INSERT INTO "games" VALUES(68719476737,2,6,4171657268,NULL);
INSERT INTO "games" VALUES(137438953472,3,9,719086204,NULL);
INSERT INTO "games" VALUES(137438953473,2,8,3783074729,NULL);
INSERT INTO "games" VALUES(206158430208,1,6,284596761,NULL);
INSERT INTO "games" VALUES(206158430209,4,8,1099603801,NULL);
INSERT INTO "games" VALUES(274877906944,1,8,3598859969,NULL);
INSERT INTO "games" VALUES(274877906945,2,11,3617987717,NULL);
INSERT INTO "games" VALUES(343597383680,3,11,3790052316,NULL);
INSERT INTO "games" VALUES(343597383681,4,14,358944409,NULL);
INSERT INTO "games" VALUES(412316860416,1,15,3155942459,NULL);
INSERT INTO "games" VALUES(412316860417,5,11,549450120,NULL);
INSERT INTO "games" VALUES(481036337152,1,6,2956380503,NULL);
INSERT INTO "games" VALUES(481036337153,4,8,2931291120,NULL);
CREATE TABLE picks (
            id INTEGER PRIMARY KEY, table_id INTEGER NOT NULL REFERENCES tables,
            rounds INTEGER NOT NULL);
CREATE TABLE strikes (
            context TEXT NOT NULL, member TEXT NOT NULL, timeouts INTEGER NOT NULL,
            PRIMARY KEY (context, member));
CREATE TABLE tables (
            id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE,
            context TEXT NOT NULL REFERENCES contexts, members TEXT NOT NULL);
INSERT INTO "tables" VALUES(1,'bde7d643e6f2','b71c6a0b6401','[["Sample One","45dffc592165ecf3b9ef4b69",null],["house","5d9411c897f774af3d6ee157",null]]');
INSERT INTO "tables" VALUES(2,'3212f8d3c5ca','b71c6a0b6401','[["Sample Two","9b4e2c2f2f3c361bb2052fa6",null],["house","5d9411c897f774af3d6ee157",null]]');
INSERT INTO "tables" VALUES(3,'74dd30aa3409','b71c6a0b6401','[["Sample One","45dffc592165ecf3b9ef4b69",null],["Sample Two","9b4e2c2f2f3c361bb2052fa6",null]]');
INSERT INTO "tables" VALUES(4,'a766d1437da2','ef1e45b2af7f','[["Sample One","45dffc592165ecf3b9ef4b69",null],["house","5d9411c897f774af3d6ee157",null]]');
INSERT INTO "tables" VALUES(5,'038a34d6e7f1','ef1e45b2af7f','[["Sample Two","9b4e2c2f2f3c361bb2052fa6",null],["house","5d9411c897f774af3d6ee157",null]]');
INSERT INTO "tables" VALUES(6,'d621b6c54670','ef1e45b2af7f','[["Sample One","45dffc592165ecf3b9ef4b69",null],["Sample Two","9b4e2c2f2f3c361bb2052fa6",null]]');
INSERT INTO "tables" VALUES(7,'384e31afa76f','7d9a8e9ba81b','[["Sample Two","9b4e2c2f2f3c361bb2052fa6",null],["house","5d9411c897f774af3d6ee157",null]]');
CREATE TABLE ways (
            id INTEGER PRIMARY KEY, seating TEXT NOT NULL, scores TEXT NOT NULL,
            ending TEXT NOT NULL, fault_seat INTEGER, fault_kind TEXT,
            sandboxed INTEGER NOT NULL, more_faults TEXT);
INSERT INTO "ways" VALUES(1,'0,1','0,1','chain',NULL,NULL,1,NULL);
INSERT INTO "ways" VALUES(2,'1,0','0,1','chain',NULL,NULL,1,NULL);
INSERT INTO "ways" VALUES(3,'0,1','1,0','chain',NULL,NULL,1,NULL);
INSERT INTO "ways" VALUES(4,'1,0','1,0','chain',NULL,NULL,1,NULL);
INSERT INTO "ways" VALUES(5,'1,0','0.5,0.5','repetition',NULL,NULL,1,NULL);
CREATE INDEX ways_by_result ON ways (seating, scores);
COMMIT;
PRAGMA application_id = 1095913025;
PRAGMA user_version = 2;
