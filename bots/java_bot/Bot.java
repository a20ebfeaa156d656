import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Plays any game by choosing a legal move at random. */
public class Bot {
    private static final Random random = new Random();

    static String choose(List<String> legal) {
        return legal.get(random.nextInt(legal.size()));
    }

    public static void main(String[] args) throws IOException {
        BufferedReader input =
                new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        List<String> legal = Arrays.asList();
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            List<String> words = Arrays.asList(line.split(" "));
            switch (words.get(0)) {
                case "arena":
                    System.out.println("ready");
                    break;
                case "game":
                    for (String word : words) {
                        if (word.startsWith("seed=")) {
                            random.setSeed(Long.parseLong(word.substring(5)));
                        }
                    }
                    break;
                case "legal":
                    legal = words.subList(1, words.size());
                    break;
                case "example": // In a game that lists no moves.
                    legal = Arrays.asList(line.substring("example".length()).trim());
                    break;
                case "go":
                    // Java's first + on strings takes tens of milliseconds; concat does not.
                    System.out.println("move ".concat(choose(legal)));
                    break;
                case "quit":
                    return;
                default:
                    break;
            }
        }
    }
}
