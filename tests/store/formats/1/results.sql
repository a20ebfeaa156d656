BEGIN TRANSACTION;
CREATE TABLE contexts (key TEXT PRIMARY KEY, terms TEXT NOT NULL);
INSERT INTO "contexts" VALUES('6feb195a66ff','{"division": "anirac", "game": {"name": "anirac", "reference": "anirac", "revision": "1", "players": 2, "rules": [["size", 3], ["flips", "any"], ["ko", false], ["swap", false], ["max_plies", 36]], "source": null}, "openings": 2, "limits": {"time": {"base_ms": 10000, "increment_ms": null}, "startup_ms": 10000, "memory": 1073741824}, "seeds_by_seat": false}');
INSERT INTO "contexts" VALUES('58e7292b0def','{"division": "prime-rummy", "game": {"name": "prime-rummy", "reference": "prime-rummy", "revision": "1", "players": 3, "rules": [["upcard_offer", false], ["ignore_faces", false], ["max_turns", 200]], "source": null}, "openings": 0, "limits": {"time": {"base_ms": 10000, "increment_ms": null}, "startup_ms": 10000, "memory": 1073741824}, "seeds_by_seat": false}');
CREATE TABLE details (
            id INTEGER PRIMARY KEY REFERENCES games, setup TEXT NOT NULL, opening INTEGER NOT NULL,
            moves TEXT NOT NULL, movers BLOB NOT NULL, times BLOB NOT NULL, seeds BLOB NOT NULL,
            remarks TEXT);
INSERT INTO "details" VALUES(68719476736,'',2,'b2 c3 a2 a1 a1-b2 a2-b2',X'000100010001',X'00000000000000009F337F3A0D1E773AEF93583AC3FE473A',X'6320834D3925013B','[["illegal","sent a move that is not legal","''b1oops'': a move is a square from a1 to c3, or a flip such as a1-a2","Choose one of the moves in the `legal` line.","played 0 a1-b2\nplayed 1 a2-b2\nview board=..W/WB./B.. ply=6 last=a2-b2\nlegal a1-a2 b1 c1 a2-b2 b2-c3 c2 a3 b3\ngo time=10000\n","","move b1oops"],{"2":"turn 1","3":"turn 1","4":"turn 2","5":"turn 2"},{},{}]');
INSERT INTO "details" VALUES(68719476737,'',2,'b2 c3 c1 b3 b2-c3 a2 b2-c3',X'00010001000100',X'0000000000000000535B1E3A55B4753ACE81683A4947683A843B6A3A',X'4AE61270457E4142','[null,{"2":"turn 1","3":"turn 1","4":"turn 2","5":"turn 2","6":"turn 3"},{},{}]');
INSERT INTO "details" VALUES(137438953472,'',2,'b3 b2 a2 c3 c2 b3-c3',X'000100010001',X'0000000000000000B94D9F3AFD3A7B3AC595633A7347593A',X'7B69634AF7EA930A','[["illegal","sent a move that is not legal","''a2-b2oops'': a move is a square from a1 to c3, or a flip such as a1-a2","Choose one of the moves in the `legal` line.","played 0 c2\nplayed 1 b3-c3\nview board=.WB/BWB/... ply=6 last=b3-c3\nlegal a1 b1 c1 a2-b2 a2-b3 b2-c2 b2-c3 a3 b3-c3 b3-c2\ngo time=10000\n","","move a2-b2oops"],{"2":"turn 1","3":"turn 1","4":"turn 2","5":"turn 2"},{},{}]');
INSERT INTO "details" VALUES(137438953473,'',2,'b3 b2 c1 a1 b2-b3 a2 c3',X'00010001000100',X'0000000000000000000000006682783A4E91543AFC534B3A7C465B3A',X'CA9E857AB8BC5B3E','[null,{"2":"turn 1","3":"turn 1","4":"turn 2","5":"turn 2","6":"turn 3"},{},{}]');
INSERT INTO "details" VALUES(206158430208,'',2,'a3 b3 c2 b1 b3-c2 b3-c2 b2 b1-b2 a3-b2 b2-b3',X'00010001000100010001',X'0000000000000000F037813AC3C5873A944E673A0901623AC3FA703A4529713AE8E1473AE38E293A',X'FDF35E712127F303','[null,{"2":"turn 1","3":"turn 1","4":"turn 2","5":"turn 2","6":"turn 3","7":"turn 3","8":"turn 4","9":"turn 4"},{},{}]');
INSERT INTO "details" VALUES(206158430209,'',2,'a3 b3 c2 c3 a3-b3 a2 b1',X'00010001000100',X'000000000000000067E3813AC2C03F3B2153213AC668263A7396323A',X'6D841D3597752C1C','[null,{"2":"turn 1","3":"turn 1","4":"turn 2","5":"turn 2","6":"turn 3"},{},{}]');
INSERT INTO "details" VALUES(274877906944,'QS,8H,AS,TD,2S,5S,KD,5D,TC,3D,TS,2D,9D,4H,9S,3H,QC,3C,JH,QD,TH,7C,4D,JD,5C,8D,8C,KH,JC,9H,4C,JS,2C,6S,7D,8S,6C,KC,AC,QH,9C,AH,6D,7H,4S,6H,AD,2H,7S,KS,5H,3S',0,'take discard:QS draw discard:8H draw discard:JD',X'000001010202',X'83EA5F3ADB6E8C3AE998C33ADFF0303A9D4FC93AFBAF3A3A',X'D38E65130A9B2A3C16C91E63','[["illegal","sent a move that is not legal","''takeoops'': the choice now is draw or take","Choose one of the moves in the `legal` line.","played 0 discard:QS\nplayed 1 draw\nplayed 1 discard:8H\nplayed 2 draw\nplayed 2 discard:JD\nview phase=draw hand=7C,3D,9D,TD,KD,3H,JH new= pile=QS,8H,JD stock=28 shown=0:7C turns=3\nlegal draw take\ngo time=10000\n","","move takeoops"],{"0":"turn 1","1":"turn 2","2":"turn 1","3":"turn 2","4":"turn 1","5":"turn 2"},{},{}]');
INSERT INTO "details" VALUES(274877906945,'QS,8H,AS,TD,2S,5S,KD,5D,TC,3D,TS,2D,9D,4H,9S,3H,QC,3C,JH,QD,TH,7C,4D,JD,5C,8D,8C,KH,JC,9H,4C,JS,2C,6S,7D,8S,6C,KC,AC,QH,9C,AH,6D,7H,4S,6H,AD,2H,7S,KS,5H,3S',0,'draw discard:3H take discard:8H draw discard:TC take discard:4D take discard:QD',X'00000101020200000101',X'E6C0163AA88E4C3A7F25633A595A513A65467B3ABFEC603AE0B0703A07D9673A4A98723A1E415B3A',X'F88FDC3549EC8A12421D957F','[["illegal","sent a move that is not legal","''drawoops'': the choice now is draw or take","Choose one of the moves in the `legal` line.","played 2 discard:TC\nplayed 0 take\nplayed 0 discard:4D\nplayed 1 take\nplayed 1 discard:QD\nview phase=draw hand=3C,2D,JD,TH,AS,5S,9S new= pile=7C,8H,QD stock=28 shown=1:3H,0:TC,1:4D turns=5\nlegal draw take\ngo time=10000\n","","move drawoops"],{"0":"turn 1","1":"turn 2","2":"turn 1","3":"turn 2","4":"turn 1","5":"turn 2","6":"turn 3","7":"turn 4","8":"turn 3","9":"turn 4"},{},{}]');
INSERT INTO "details" VALUES(274877906946,'QS,8H,AS,TD,2S,5S,KD,5D,TC,3D,TS,2D,9D,4H,9S,3H,QC,3C,JH,QD,TH,7C,4D,JD,5C,8D,8C,KH,JC,9H,4C,JS,2C,6S,7D,8S,6C,KC,AC,QH,9C,AH,6D,7H,4S,6H,AD,2H,7S,KS,5H,3S',0,'take discard:KD draw discard:8H take discard:TH take discard:3D',X'0000010102020000',X'6183923A49C64F3A1D826A3A08B2533AA39A803A7E17433A4FAB633A62424A3A',X'B3DA6E65EA81EE3949CC624D','[["illegal","sent a move that is not legal","''takeoops'': the choice now is draw or take","Choose one of the moves in the `legal` line.","played 1 discard:8H\nplayed 2 take\nplayed 2 discard:TH\nplayed 0 take\nplayed 0 discard:3D\nview phase=draw hand=QC,4D,5D,QD,4H,2S,TS new= pile=KD,3D stock=29 shown=0:7C,2:8H,0:TH turns=4\nlegal draw take\ngo time=10000\n","","move takeoops"],{"0":"turn 1","1":"turn 2","2":"turn 1","3":"turn 2","4":"turn 1","5":"turn 2","6":"turn 3","7":"turn 4"},{},{}]');
INSERT INTO "details" VALUES(274877906947,'TD,5D,3S,KS,JS,AS,4S,AH,8D,6H,7H,4C,5C,9H,3D,2C,3H,7C,QS,TH,5H,KC,JH,8C,6S,4H,5S,QC,2S,9S,2H,TS,7D,3C,2D,8S,4D,JC,9C,AD,KD,QD,QH,9D,6C,6D,AC,JD,KH,8H,7S,TC',0,'draw discard:TD take discard:AH take discard:3D',X'000001010202',X'4290663A6BB1633AA04B7E3A5FCD513A60E9273A3C13663A',X'E4FC5E0CBD7B893F057DD47F','[["illegal","sent a move that is not legal","''takeoops'': the choice now is draw or take","Choose one of the moves in the `legal` line.","played 0 discard:TD\nplayed 1 take\nplayed 1 discard:AH\nplayed 2 take\nplayed 2 discard:3D\nview phase=draw hand=2C,5C,6H,JH,4S,QS,KS new= pile=KC,3D stock=29 shown=1:TD,2:AH turns=3\nlegal draw take\ngo time=10000\n","","move takeoops"],{"0":"turn 1","1":"turn 2","2":"turn 1","3":"turn 2","4":"turn 1","5":"turn 2"},{},{}]');
INSERT INTO "details" VALUES(274877906948,'TD,5D,3S,KS,JS,AS,4S,AH,8D,6H,7H,4C,5C,9H,3D,2C,3H,7C,QS,TH,5H,KC,JH,8C,6S,4H,5S,QC,2S,9S,2H,TS,7D,3C,2D,8S,4D,JC,9C,AD,KD,QD,QH,9D,6C,6D,AC,JD,KH,8H,7S,TC',0,'take discard:4S take discard:JS take discard:8D draw discard:TD take discard:7H',X'00000101020200000101',X'8CA83E3A57AE283A7019223AB721793AA94B623AE5D64A3A9AE46C3A6109803AEB4B7C3A33AC503A',X'EFB56E174DD1D234AB13FE2B','[["illegal","sent a move that is not legal","''drawoops'': the choice now is draw or take","Choose one of the moves in the `legal` line.","played 2 discard:8D\nplayed 0 draw\nplayed 0 discard:TD\nplayed 1 take\nplayed 1 discard:7H\nview phase=draw hand=4C,7C,3D,5H,AS,3S,JS new= pile=8D,7H stock=29 shown=0:KC,1:4S,2:JS,1:TD turns=5\nlegal draw take\ngo time=10000\n","","move drawoops"],{"0":"turn 1","1":"turn 2","2":"turn 1","3":"turn 2","4":"turn 1","5":"turn 2","6":"turn 3","7":"turn 4","8":"turn 3","9":"turn 4"},{},{}]');
INSERT INTO "details" VALUES(274877906949,'TD,5D,3S,KS,JS,AS,4S,AH,8D,6H,7H,4C,5C,9H,3D,2C,3H,7C,QS,TH,5H,KC,JH,8C,6S,4H,5S,QC,2S,9S,2H,TS,7D,3C,2D,8S,4D,JC,9C,AD,KD,QD,QH,9D,6C,6D,AC,JD,KH,8H,7S,TC',0,'draw discard:JH draw discard:TH take discard:8D draw discard:TD',X'0000010102020000',X'1536113AD882423A02726A3AB840793A47A3223A6A66613A6A19633A26E4593A',X'88970E79AC22C10523917D49','[["illegal","sent a move that is not legal","''drawoops'': the choice now is draw or take","Choose one of the moves in the `legal` line.","played 1 discard:TH\nplayed 2 take\nplayed 2 discard:8D\nplayed 0 draw\nplayed 0 discard:TD\nview phase=draw hand=8C,5D,AH,3H,7H,9H,JS new= pile=KC,JH,8D,TD stock=27 shown=2:TH turns=4\nlegal draw take\ngo time=10000\n","","move drawoops"],{"0":"turn 1","1":"turn 2","2":"turn 1","3":"turn 2","4":"turn 1","5":"turn 2","6":"turn 3","7":"turn 4"},{},{}]');
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "facts" VALUES('secret','c4a6c3656730fe695baf0c16385e9cb39c006595c4b0e179355daebf735a72a7');
INSERT INTO "facts" VALUES('manifest','{"name": "league", "arena_version": "1.0.0", "seeded": false, "publish_logs": true, "pin": true, "divisions": [{"terms": {"division": "anirac", "game": {"name": "anirac", "reference": "anirac", "revision": "1", "players": 2, "rules": [["size", 3], ["flips", "any"], ["ko", false], ["swap", false], ["max_plies", 36]], "source": null}, "openings": 2, "limits": {"time": {"base_ms": 10000, "increment_ms": null}, "startup_ms": 10000, "memory": 1073741824}, "seeds_by_seat": false}, "context": "6feb195a66ff", "format": "adaptive", "rounds": 1, "games": 4, "anchor": null, "entrants": [{"member": {"name": "one", "version": "6877649c6b3794df4b6a004a", "time": null}, "runs": "bash ./bot.sh", "left_out": null}, {"member": {"name": "two", "version": "6877649c6b3794df4b6a004a", "time": {"base_ms": 60000, "increment_ms": 1000}}, "runs": "bash ./bot.sh", "left_out": null}, {"member": {"name": "cheat", "version": "cc20f9d912ed6a1169804bd6", "time": null}, "runs": "bash ./bot.sh oops", "left_out": null}]}, {"terms": {"division": "prime-rummy", "game": {"name": "prime-rummy", "reference": "prime-rummy", "revision": "1", "players": 3, "rules": [["upcard_offer", false], ["ignore_faces", false], ["max_turns", 200]], "source": null}, "openings": 0, "limits": {"time": {"base_ms": 10000, "increment_ms": null}, "startup_ms": 10000, "memory": 1073741824}, "seeds_by_seat": false}, "context": "58e7292b0def", "format": "round-robin", "rounds": 2, "games": 200, "anchor": null, "entrants": [{"member": {"name": "one", "version": "6877649c6b3794df4b6a004a", "time": null}, "runs": "bash ./bot.sh", "left_out": null}, {"member": {"name": "two", "version": "6877649c6b3794df4b6a004a", "time": {"base_ms": 60000, "increment_ms": 1000}}, "runs": "bash ./bot.sh", "left_out": null}, {"member": {"name": "cheat", "version": "cc20f9d912ed6a1169804bd6", "time": null}, "runs": "bash ./bot.sh oops", "left_out": null}]}]}');
INSERT INTO "facts" VALUES('change','213c8cfa72051ba2');
CREATE TABLE games (
            id INTEGER PRIMARY KEY, way INTEGER NOT NULL REFERENCES ways,
            plies INTEGER NOT NULL, fingerprint INTEGER NOT NULL);
INSERT INTO "games" VALUES(68719476736,2,6,202533777);
INSERT INTO "games" VALUES(68719476737,1,7,1500390603);
INSERT INTO "games" VALUES(137438953472,2,6,2019932312);
INSERT INTO "games" VALUES(137438953473,3,7,3861763144);
INSERT INTO "games" VALUES(206158430208,4,10,2052387113);
INSERT INTO "games" VALUES(206158430209,3,7,1860564331);
INSERT INTO "games" VALUES(274877906944,6,6,2013851244);
INSERT INTO "games" VALUES(274877906945,5,10,3162828);
INSERT INTO "games" VALUES(274877906946,7,8,1890918542);
INSERT INTO "games" VALUES(274877906947,8,6,1219550612);
INSERT INTO "games" VALUES(274877906948,9,10,3033979827);
INSERT INTO "games" VALUES(274877906949,10,8,2901702690);
CREATE TABLE picks (
            id INTEGER PRIMARY KEY, table_id INTEGER NOT NULL REFERENCES tables,
            rounds INTEGER NOT NULL);
INSERT INTO "picks" VALUES(1,1,1);
INSERT INTO "picks" VALUES(2,2,1);
INSERT INTO "picks" VALUES(3,3,1);
CREATE TABLE strikes (
            context TEXT NOT NULL, member TEXT NOT NULL, timeouts INTEGER NOT NULL,
            PRIMARY KEY (context, member));
CREATE TABLE tables (
            id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE,
            context TEXT NOT NULL REFERENCES contexts, members TEXT NOT NULL);
INSERT INTO "tables" VALUES(1,'0f95996c06f6','6feb195a66ff','[["cheat","cc20f9d912ed6a1169804bd6",null],["one","6877649c6b3794df4b6a004a",null]]');
INSERT INTO "tables" VALUES(2,'38e2b57e37d8','6feb195a66ff','[["cheat","cc20f9d912ed6a1169804bd6",null],["two","6877649c6b3794df4b6a004a",[60000,1000]]]');
INSERT INTO "tables" VALUES(3,'22b4389de8d1','6feb195a66ff','[["one","6877649c6b3794df4b6a004a",null],["two","6877649c6b3794df4b6a004a",[60000,1000]]]');
INSERT INTO "tables" VALUES(4,'56abc1acb50a','58e7292b0def','[["cheat","cc20f9d912ed6a1169804bd6",null],["one","6877649c6b3794df4b6a004a",null],["two","6877649c6b3794df4b6a004a",[60000,1000]]]');
CREATE TABLE ways (
            id INTEGER PRIMARY KEY, seating TEXT NOT NULL, scores TEXT NOT NULL,
            ending TEXT NOT NULL, fault_seat INTEGER, fault_kind TEXT,
            sandboxed INTEGER NOT NULL);
INSERT INTO "ways" VALUES(1,'1,0','0,1','chain',NULL,NULL,1);
INSERT INTO "ways" VALUES(2,'0,1','0,1','fault',0,'illegal',1);
INSERT INTO "ways" VALUES(3,'1,0','1,0','chain',NULL,NULL,1);
INSERT INTO "ways" VALUES(4,'0,1','1,0','chain',NULL,NULL,1);
INSERT INTO "ways" VALUES(5,'2,1,0','0.5,0.5,0','fault',2,'illegal',1);
INSERT INTO "ways" VALUES(6,'0,2,1','0,0.5,0.5','fault',0,'illegal',1);
INSERT INTO "ways" VALUES(7,'1,0,2','0.5,0,0.5','fault',1,'illegal',1);
INSERT INTO "ways" VALUES(8,'0,1,2','0,0.5,0.5','fault',0,'illegal',1);
INSERT INTO "ways" VALUES(9,'1,2,0','0.5,0.5,0','fault',2,'illegal',1);
INSERT INTO "ways" VALUES(10,'2,0,1','0.5,0,0.5','fault',1,'illegal',1);
CREATE INDEX ways_by_result ON ways (seating, scores);
COMMIT;
PRAGMA application_id = 1095913025;
PRAGMA user_version = 1;
