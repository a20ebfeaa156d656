BEGIN TRANSACTION;
CREATE TABLE contexts (key TEXT PRIMARY KEY, terms TEXT NOT NULL);
INSERT INTO "contexts" VALUES('0bc839c1ca05','{"division": "anirac", "game": {"name": "anirac", "reference": "anirac", "revision": "1", "players": 2, "rules": [["size", 4], ["flips", "any"], ["ko", false], ["swap", false], ["max_plies", 64]], "source": null, "teams": [], "rank_by": "elo"}, "openings": 2, "limits": {"time": {"base_ms": 10000, "increment_ms": null, "moves": null}, "startup_ms": 10000, "memory": 1073741824}, "seeds_by_seat": false, "common_deals": true, "book": null, "adjudicate": null}');
CREATE TABLE details (
            id INTEGER PRIMARY KEY REFERENCES games, setup TEXT NOT NULL, opening INTEGER NOT NULL,
            moves TEXT NOT NULL, movers BLOB NOT NULL, times BLOB NOT NULL, seeds BLOB NOT NULL,
            remarks TEXT);
INSERT INTO "details" VALUES(68719476736,'',2,'d4 d3 b4 a3',X'00010001',X'0000000000000000B3CE0139356D4439',X'7AAA3B73DFB1807C','[["crash","exited with status 1","too tired to go on","","played 0 b4\nplayed 1 a3\nview board=.B.B/W..W/..../.... ply=4 last=a3\nlegal a1 b1 c1 d1 a2 b2 c2 d2 a3-b4 b3 c3 d3-d4 a4 c4\ngo time=10000\n","too tired to go on\n",""],{},{},{}]');
INSERT INTO "details" VALUES(68719476737,'',2,'d4 d3 b4 a3 d3-d4',X'0001000100',X'0000000000000000758E003962C8F138C4F8FE37',X'7AAA3B73DFB1807C','[["crash","exited with status 1","too tired to go on","","played 1 a3\nplayed 0 d3-d4\nview board=.B.W/W..B/..../.... ply=5 last=d3-d4\nlegal a1 b1 c1 d1 a2 b2 c2 d2 a3-b4 b3 c3 d3-d4 a4 c4\ngo time=10000\n","too tired to go on\n",""],{},{},{}]');
INSERT INTO "details" VALUES(68719476738,'',2,'d4 d1 a2 b2',X'00010001',X'000000000000000001CDAB38D38FF538',X'0AAA6F2A60344633','[["crash","exited with status 1","too tired to go on","","played 0 a2\nplayed 1 b2\nview board=...B/..../BW../...W ply=4 last=b2\nlegal a1 b1 c1 a2-b2 c2 d2 a3 b3 c3 d3 a4 b4 c4\ngo time=10000\n","too tired to go on\n",""],{},{},{}]');
INSERT INTO "details" VALUES(68719476739,'',2,'d4 d1 a2 b2 c1',X'0001000100',X'00000000000000009AF9EF38DCD3E738E3E6F637',X'0AAA6F2A60344633','[["crash","exited with status 1","too tired to go on","","played 1 b2\nplayed 0 c1\nview board=...B/..../BW../..BW ply=5 last=c1\nlegal a1 b1 c1-d1 a2-b2 b2-c1 c2 d2 a3 b3 c3 d3 a4 b4 c4\ngo time=10000\n","too tired to go on\n",""],{},{},{}]');
INSERT INTO "details" VALUES(137438953472,'',2,'d4 d3 b2 b3 a3 c1 a3-b3 c3 a3-b3 c3-d4 b3-c3 b1 a4 b3-c3 a2 d1 a2-b3',X'0001000100010001000100010001000100',X'0000000000000000A6CA3839526AD13840D88C38A55FDE37B1CD643876CFC1373D905B384420BF37595C57389025B8379E9FB437872E5B3844CCB537CF260F384C315C38',X'7AAA3B73DFB1807C',NULL);
INSERT INTO "details" VALUES(137438953473,'',2,'d4 d3 b4 c4 a3 b3 a1 b3-b4 c1 d2 b3-b4 b3-b4 c4-d4 c2 b3-b4 c4-d4 b3-b4 c3 b3-c3 b1 b3-c3 b3-c3 c2-c3 b1-c1 b2 c2-d3 b2-c3 b1-c1 b3-c3 c4-d3 b3-b4 b3-c4 a3-b2',X'000100010001000100010001000100010001000100010001000100010001000100',X'00000000000000004FF3D2387A0DEA38F11E0B38F206BE37F135B537325FB437114CAA374F7CA3376E41A537914A9F37C69941386B4BB5371024AD37FE775A3898204F3875FEB837FB94AF37504E5038B91ABD37AE96B037DBBF53380BE0B437B32EB23747EF55384C334E38459DBE37E08336382686FB3783FB603832B3BD37B5D3AE37',X'7AAA3B73DFB1807C',NULL);
INSERT INTO "details" VALUES(137438953474,'',2,'d4 d1 c4 a2 a1 b4 a1-a2 a3 c1 b4-c4 b3 b3-c4 a4 c1-d1 b3-b4 c2 b3-c2 b4-c4 b2 a3-a4',X'0001000100010001000100010001000100010001',X'0000000000000000A97C5238C699C138253315385594BA379930A937483FA537584B5938CF514D386F66B737D415B0371690A237CF7D2E382607B4374FFCB83753704C3818B5B437DE74AA371A2ED037',X'0AAA6F2A60344633',NULL);
INSERT INTO "details" VALUES(137438953475,'',2,'d4 d1 a2 b4 d3 d2 b1 d2-d3 d3-d4 a4 d1-d2 d1-d2 c2 c4',X'0001000100010001000100010001',X'0000000000000000988ADE3709679938B160BF375EB62A3880DAB237C4CAAA37EBA04938FDB941383626AD3797764A38E04341380FA7AD37',X'0AAA6F2A60344633',NULL);
INSERT INTO "details" VALUES(206158430208,'',2,'d4 d3 d1 b3 b1 c2 b4 c1 d2 c3 c4 a4',X'000100010001000100010001',X'00000000000000009A4725390C2581387E8D79388BB55E38391CC83769FAC137DDB691383F5C5C38FE35F3374A655B38',X'7AAA3B73DFB1807C',NULL);
INSERT INTO "details" VALUES(206158430209,'',2,'d4 d3 b4 a4 d3-d4 d1 a4-b4 c3 c3-d3 d2 c1 b3 a4-b4 b3-c3 b3-c3 c1-d1 b3-c3 b4-c3 a3 a1 a3-b4 a2 c4 a4-b4 b3-b4 c4-d4',X'0001000100010001000100010001000100010001000100010001',X'000000000000000061F6C43889D04138B24872381496CE371120C93733875C389A2CC537CE2CBB3784F534381EA1BF370CB1BD372A0C3038B67BC1374C86B3378EC15438F289BE3714EEBB37C0ED2B383A6DBB37BF86B237E7995B387834493811CCBF377CE59038',X'7AAA3B73DFB1807C',NULL);
INSERT INTO "details" VALUES(206158430210,'',2,'d4 d1 d2 a3 d3 c4 a4 b2 a3-a4 a1 c3 c4-d4 b3 b1 c3-d4 a3-a4 d1-d2',X'0001000100010001000100010001000100',X'0000000000000000B0E40D38A592B338107BCC37F14C5F385F47BE37CFD1B7371CD22838F721C037E1EAAF379B965438CB0ABF377F5DB33771342A3814EEBB372214AF37',X'0AAA6F2A60344633',NULL);
INSERT INTO "details" VALUES(206158430211,'',2,'d4 d1 a2 b1 a2-b1 a3 a1 a1-a2 b3 c4 a1-b1 a3-b3 b4',X'00010001000100010001000100',X'000000000000000001ACF83754559338B3855138C6EFBC3749E7B737DDB9273841AAB937E827AE372A622B38DD23B7377872A138',X'0AAA6F2A60344633',NULL);
INSERT INTO "details" VALUES(274877906944,'',2,'d4 d3 d3-d4 a1 a3 d2 b2 c1 d3-d4 b2-c1 b1 d1 b1-b2 c1-d1',X'0001000100010001000100010001',X'0000000000000000A4847639C1186A381274A7385CFCF63731A11B388B5EBF3760454C38F9C6BC37C2E50D380BE0B437076D4538CD2CBB37',X'7AAA3B73DFB1807C','[null,{},{"0":"pondering turn 1\npondering turn 2\npondering turn 3\npondering turn 4\npondering turn 5\npondering turn 6\n"},{}]');
INSERT INTO "details" VALUES(274877906945,'',2,'d4 d3 b4 d2 d1 b3 a4 a4-b3 d3-d4 b2 c1 c3 a4-b4 d2-d3 b3-c3 c4 b3-c3 b2-c1 c2',X'00010001000100010001000100010001000100',X'0000000000000000BD2FC4385B489238ADB07038BD231D389DA2CA3757B87E387F31D2376E427438F721C037C14011385272BE371CBD71382854C3375F1A0E3835D5B93793EF46380912C237',X'7AAA3B73DFB1807C','[null,{},{"1":"pondering turn 1\npondering turn 2\npondering turn 3\npondering turn 4\npondering turn 5\npondering turn 6\npondering turn 7\npondering turn 8\n"},{}]');
INSERT INTO "details" VALUES(274877906946,'',2,'d4 d1 a2 b2 c4 b4 c2 c2-d1 d2 b4-c4 c2-d2 c1 c1-c2 c1-c2 a4 a2-b2 a3',X'0001000100010001000100010001000100',X'00000000000000004FFD5C384FD29E38CDAE173836A6C237AFD26C388D03BC37C5070A3884F5B437ADEF41386607BD3768566938AA23C1379496353835A9583850CF0838',X'0AAA6F2A60344633','[null,{},{"0":"pondering turn 1\npondering turn 2\npondering turn 3\npondering turn 4\npondering turn 5\npondering turn 6\npondering turn 7\npondering turn 8\n"},{}]');
INSERT INTO "details" VALUES(274877906947,'',2,'d4 d1 a2 b4 d3 b1 c1 c2 d2',X'000100010001000100',X'000000000000000095291038B4D64438B931673886990D387B96BA3790794138D13FA538',X'0AAA6F2A60344633','[null,{},{"1":"pondering turn 1\npondering turn 2\npondering turn 3\n"},{}]');
INSERT INTO "details" VALUES(343597383680,'',2,'d4 d3 a2 b3 b1 d2 a2-b3 d1 a2-b1 a3 c3 d3-d4 c1 c2 b4 a1',X'00010001000100010001000100010001',X'00000000000000005D622139F0FB6B38233C573824E1D337F4ABBA37C572BD37897C383820C3BB37121DB3375568AE3790652D382CF3BE37E7D6BA3773B05B38',X'7AAA3B73DFB1807C',NULL);
INSERT INTO "details" VALUES(343597383681,'',2,'d4 d3 b4 b2 d1 d2 a3 b1 c2 c2-d3 d1-d2 a4 b3 a2',X'0001000100010001000100010001',X'000000000000000021C2C238A533A7386BDE8F38A1ECEE37A23D6238D0A55638D63AC23741AAB9379B29AF37D59353380E56BA378DAFB237',X'7AAA3B73DFB1807C',NULL);
INSERT INTO "details" VALUES(343597383682,'',2,'d4 d1 c3 a2 b3 c4 c3-c4 d2 d3 b4 a3 c1 a2-b3 a1 a3-b4',X'000100010001000100010001000100',X'00000000000000008C870A388E54AF383E8BD337AB8B5E38EE96E43729D1C237FB942F3829D1C23768D5AF37E78355387B004A388549BE3740D9B037',X'0AAA6F2A60344633',NULL);
INSERT INTO "details" VALUES(343597383683,'',2,'d4 d1 a2 c1 a4 d2 c3 b3 a4-b3 c3-d2 a1 d3 c3-d4 c4 c1-d2 c1-d2 d1-d2 b3-c4 b3-c3',X'00010001000100010001000100010001000100',X'000000000000000001ACF837CE6A933809E852387B96BA37B10CB6371DE32638B2DDBE376098B13748564F38D04EB73744CCB5378B4B4F384DDABC37D04EB737E6854738DD77C0372D98BB37',X'0AAA6F2A60344633',NULL);
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "facts" VALUES('secret','990e697b85c0838afa4af52b2f9a2d510990b7f94dea139a48589219919e9707');
INSERT INTO "facts" VALUES('manifest','{"name": "Sample class", "arena_version": "1.0.0", "seeded": false, "publish_logs": false, "pin": true, "divisions": [{"terms": {"division": "anirac", "game": {"name": "anirac", "reference": "anirac", "revision": "1", "players": 2, "rules": [["size", 4], ["flips", "any"], ["ko", false], ["swap", false], ["max_plies", 64]], "source": null, "teams": [], "rank_by": "elo"}, "openings": 2, "limits": {"time": {"base_ms": 10000, "increment_ms": null, "moves": null}, "startup_ms": 10000, "memory": 1073741824}, "seeds_by_seat": false, "common_deals": true, "book": null, "adjudicate": null}, "context": "0bc839c1ca05", "format": "gauntlet", "rounds": 2, "games": 200, "anchor": null, "entrants": [{"member": {"name": "reference", "version": "5d9411c897f774af3d6ee157", "time": null}, "runs": "python ./plain.py", "left_out": null, "file": "plain.py", "label": "", "network": false, "seed": 1, "withdrew": false}, {"member": {"name": "Sample Broken", "version": "b699ba9f4b12438d37cfae86", "time": null}, "runs": "python ./bot.py", "left_out": {"kind": "crash", "cause": "exited with status 1 before saying `ready`", "quote": "not written yet", "hint": "", "last_input": "arena 1\n", "output": "not written yet\n", "answer": ""}, "file": "", "label": "", "network": false, "seed": 2, "withdrew": false}, {"member": {"name": "Sample Crash", "version": "baf76fc6fba109d52f227d3d", "time": null}, "runs": "python ./bot.py", "left_out": null, "file": "", "label": "", "network": false, "seed": 3, "withdrew": false}, {"member": {"name": "Sample Guest", "version": "3c48d30c88fa263cbc7895a5", "time": null}, "runs": "python ./bot.py", "left_out": null, "file": "", "label": "", "network": false, "seed": 4, "withdrew": false}, {"member": {"name": "Sample Notebook", "version": "b6fcca9352fff5f132d611f2", "time": null}, "runs": "python main.py", "left_out": null, "file": "", "label": "", "network": false, "seed": 5, "withdrew": false}, {"member": {"name": "Sample Script", "version": "715dd8f6e461b72a2f7cc731", "time": null}, "runs": "python ./bot.py", "left_out": null, "file": "", "label": "", "network": false, "seed": 6, "withdrew": false}, {"member": {"name": "Sample Zip", "version": "09f56f335acd7e7db7921054", "time": null}, "runs": "python ./player.py", "left_out": null, "file": "", "label": "", "network": false, "seed": 7, "withdrew": false}], "rank_by": "elo", "against": ["reference"], "pairings": null, "sources": [], "waits_for": ""}], "anonymous": true, "people": [{"name": "Sample Script", "id": "001", "alias": "Owl", "ids": ["001"], "columns": [["email", "script@example.org"]], "bots": ["Sample Script"], "problems": []}, {"name": "Sample Notebook", "id": "002", "alias": "Golden Ibex 21", "ids": ["002"], "columns": [["email", "notebook@example.org"]], "bots": ["Sample Notebook"], "problems": []}, {"name": "Sample Zip", "id": "003", "alias": "Wren", "ids": ["003"], "columns": [["email", "zip@example.org"]], "bots": ["Sample Zip"], "problems": []}, {"name": "Sample Crash", "id": "004", "alias": "Bronze Moose 62", "ids": ["004"], "columns": [["email", "crash@example.org"]], "bots": ["Sample Crash"], "problems": []}, {"name": "Sample Broken", "id": "005", "alias": "Bronze Salmon 30", "ids": ["005"], "columns": [["email", "broken@example.org"]], "bots": ["Sample Broken"], "problems": []}, {"name": "Sample Essay", "id": "006", "alias": "Jade Walrus 55", "ids": ["006"], "columns": [["email", "essay@example.org"]], "bots": [], "problems": [["anirac", "it holds no program: only essay.txt. Hand in the bot''s code, such as bot.py."]]}, {"name": "Sample Absent", "id": "007", "alias": "Azure Moose 62", "ids": ["007"], "columns": [["email", "absent@example.org"]], "bots": [], "problems": []}, {"name": "Sample Guest", "id": "108", "alias": "Olive Osprey 78", "ids": [], "columns": [], "bots": ["Sample Guest"], "problems": []}], "takes_submissions": true, "tuning": null}');
INSERT INTO "facts" VALUES('change','21de1ac69293f7ab');
CREATE TABLE games (
            id INTEGER PRIMARY KEY, way INTEGER NOT NULL REFERENCES ways,
            plies INTEGER NOT NULL, fingerprint INTEGER NOT NULL, points TEXT);
INSERT INTO "games" VALUES(68719476736,1,4,3307591364,NULL);
INSERT INTO "games" VALUES(68719476737,2,5,2763419662,NULL);
INSERT INTO "games" VALUES(68719476738,1,4,1817936308,NULL);
INSERT INTO "games" VALUES(68719476739,2,5,3295989882,NULL);
INSERT INTO "games" VALUES(137438953472,3,17,1439514312,NULL);
INSERT INTO "games" VALUES(137438953473,4,33,4144883748,NULL);
INSERT INTO "games" VALUES(137438953474,5,20,3909159880,NULL);
INSERT INTO "games" VALUES(137438953475,6,14,848317180,NULL);
INSERT INTO "games" VALUES(206158430208,3,12,3022224101,NULL);
INSERT INTO "games" VALUES(206158430209,6,26,534828437,NULL);
INSERT INTO "games" VALUES(206158430210,3,17,1654897041,NULL);
INSERT INTO "games" VALUES(206158430211,4,13,2913065011,NULL);
INSERT INTO "games" VALUES(274877906944,3,14,4277530961,NULL);
INSERT INTO "games" VALUES(274877906945,4,19,2472401715,NULL);
INSERT INTO "games" VALUES(274877906946,5,17,357907373,NULL);
INSERT INTO "games" VALUES(274877906947,4,9,3243266512,NULL);
INSERT INTO "games" VALUES(343597383680,3,16,1849841508,NULL);
INSERT INTO "games" VALUES(343597383681,6,14,2191987599,NULL);
INSERT INTO "games" VALUES(343597383682,3,15,2531425856,NULL);
INSERT INTO "games" VALUES(343597383683,4,19,2349266315,NULL);
CREATE TABLE picks (
            id INTEGER PRIMARY KEY, table_id INTEGER NOT NULL REFERENCES tables,
            rounds INTEGER NOT NULL);
CREATE TABLE strikes (
            context TEXT NOT NULL, member TEXT NOT NULL, timeouts INTEGER NOT NULL,
            PRIMARY KEY (context, member));
CREATE TABLE tables (
            id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE,
            context TEXT NOT NULL REFERENCES contexts, members TEXT NOT NULL);
INSERT INTO "tables" VALUES(1,'3f36a9faf80f','0bc839c1ca05','[["Sample Crash","baf76fc6fba109d52f227d3d",null],["reference","5d9411c897f774af3d6ee157",null]]');
INSERT INTO "tables" VALUES(2,'890897e3174c','0bc839c1ca05','[["Sample Guest","3c48d30c88fa263cbc7895a5",null],["reference","5d9411c897f774af3d6ee157",null]]');
INSERT INTO "tables" VALUES(3,'cd9cbadec7b7','0bc839c1ca05','[["Sample Notebook","b6fcca9352fff5f132d611f2",null],["reference","5d9411c897f774af3d6ee157",null]]');
INSERT INTO "tables" VALUES(4,'707635d46115','0bc839c1ca05','[["Sample Script","715dd8f6e461b72a2f7cc731",null],["reference","5d9411c897f774af3d6ee157",null]]');
INSERT INTO "tables" VALUES(5,'ed55e6b83d61','0bc839c1ca05','[["Sample Zip","09f56f335acd7e7db7921054",null],["reference","5d9411c897f774af3d6ee157",null]]');
CREATE TABLE ways (
            id INTEGER PRIMARY KEY, seating TEXT NOT NULL, scores TEXT NOT NULL,
            ending TEXT NOT NULL, fault_seat INTEGER, fault_kind TEXT,
            sandboxed INTEGER NOT NULL, more_faults TEXT);
INSERT INTO "ways" VALUES(1,'0,1','0,1','fault',0,'crash',1,NULL);
INSERT INTO "ways" VALUES(2,'1,0','1,0','fault',1,'crash',1,NULL);
INSERT INTO "ways" VALUES(3,'0,1','0,1','chain',NULL,NULL,1,NULL);
INSERT INTO "ways" VALUES(4,'1,0','1,0','chain',NULL,NULL,1,NULL);
INSERT INTO "ways" VALUES(5,'0,1','1,0','chain',NULL,NULL,1,NULL);
INSERT INTO "ways" VALUES(6,'1,0','0,1','chain',NULL,NULL,1,NULL);
CREATE INDEX ways_by_result ON ways (seating, scores);
COMMIT;
PRAGMA application_id = 1095913025;
PRAGMA user_version = 2;
