package dev.rouse.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.rouse.testing.Api;
import dev.rouse.testing.Eventually;
import dev.rouse.testing.Scratch;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium on one Rouse. With both programs named, Selenium downloads and reports nothing. */
record Browser(ChromeDriver driver, Api rouse) implements AutoCloseable {

    static Browser on(Api rouse) {
        Optional<File> chromium = onPath("chromium", "chromium-browser", "google-chrome");
        Optional<File> chromedriver = onPath("chromedriver");
        if (chromium.isEmpty() || chromedriver.isEmpty()) {
            String missing = "The dashboard's browser tests need chromium and chromedriver on PATH";
            assertThat(System.getenv("CI")).as(missing).isNotEqualTo("true");
            System.err.println("Skipped. " + missing);
            abort(missing);
        }
        var options = new ChromeOptions()
                .setBinary(chromium.orElseThrow())
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--disable-dev-shm-usage",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                        "--window-size=1280,900",
                        "--user-data-dir=" + Scratch.folder());
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        var service = new ChromeDriverService.Builder()
                .usingDriverExecutable(chromedriver.orElseThrow())
                .build();
        return new Browser(new ChromeDriver(service, options), rouse);
    }

    void open(String path) {
        driver.get(rouse.url() + path);
    }

    /** Logs in anew on the way to a page. */
    void logIn(String path) {
        driver.manage().deleteAllCookies();
        open(path);
        type("key", rouse.key() + Keys.ENTER);
        awaitText(".top", "Log out");
    }

    void type(String field, String text) {
        on(By.name(field), input -> input.sendKeys(text));
    }

    /** Clicks the first link or button in the page's main part that says this. */
    void click(String label) {
        on(By.xpath("//main//*[self::a or self::button][normalize-space()='" + label + "']"), WebElement::click);
    }

    void awaitText(String selector, String... texts) {
        on(By.cssSelector(selector), element -> assertThat(element.getText()).contains(texts));
    }

    Object run(String script) {
        return driver.executeScript(script);
    }

    /** What the console has said since it was last asked: script errors and breaches of the content policy. */
    List<String> complaints() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .toList();
    }

    @Override
    public void close() {
        driver.quit();
    }

    private void on(By element, Consumer<WebElement> step) {
        Eventually.await()
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .untilAsserted(() -> step.accept(driver.findElement(element)));
    }

    private static Optional<File> onPath(String... names) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .flatMap(folder -> Stream.of(names).map(name -> Path.of(folder, name)))
                .filter(Files::isExecutable)
                .map(Path::toFile)
                .findFirst();
    }
}
