package shop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import org.springframework.boot.CommandLineRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.dao.DataIntegrityViolationException;

/** Places an order for each line of standard input. */
@SpringBootApplication
public class Shop {

    public static void main(String[] arguments) {
        SpringApplication.run(Shop.class, arguments);
    }

    @Bean
    CommandLineRunner counter(Orders orders) {
        return arguments -> new BufferedReader(new InputStreamReader(System.in, UTF_8))
                .lines()
                .forEach(item -> {
                    try {
                        System.out.println("Order " + orders.place(item) + " is placed");
                    } catch (DataIntegrityViolationException refused) {
                        System.out.println("There is no " + item);
                    }
                });
    }
}
