import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/**
 * This bot plays any game by choosing a legal move at random.
 *
 * <p>It speaks arena's protocol directly: it reads lines from stdin, and answers on stdout. To make
 * it play better, start with {@code choose}.
 */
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
                case "arena": // This is the greeting.
                    System.out.println("ready");
                    break;
                case "game": // A game begins. Using its seed makes the bot's moves repeatable.
                    for (String word : words) {
                        if (word.startsWith("seed=")) {
                            random.setSeed(Long.parseLong(word.substring(5)));
                        }
                    }
                    break;
                case "legal": // These are the moves for the coming turn.
                    legal = words.subList(1, words.size());
                    break;
                case "example": // A game that lists no moves sends one legal move instead.
                    legal = Arrays.asList(line.substring("example".length()).trim());
                    break;
                case "go": // It is this bot's turn.
                    // Java's first + on strings takes tens of milliseconds; concat does not.
                    System.out.println("move ".concat(choose(legal)));
                    break;
                case "quit":
                    return;
                default: // A bot must ignore the lines that it does not know.
                    break;
            }
        }
    }
}
