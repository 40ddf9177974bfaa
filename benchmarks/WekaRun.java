// Usage: WekaRun LEARNER TRAIN TEST REPEATS. Prints the best fit time, rows right and conditions.
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.classifiers.Evaluation;
import weka.core.Instances;
import weka.core.converters.ConverterUtils.DataSource;

public class WekaRun {
    static Instances read(String path) throws Exception {
        Instances rows = DataSource.read(path);
        rows.setClassIndex(rows.numAttributes() - 1);
        return rows;
    }

    public static void main(String[] args) throws Exception {
        Instances train = read(args[1]);
        Classifier model = AbstractClassifier.forName("weka.classifiers." + args[0], null);
        double best = Double.MAX_VALUE;
        for (int round = 0; round < Integer.parseInt(args[3]); round++) {
            long began = System.nanoTime();
            model.buildClassifier(train);
            best = Math.min(best, (System.nanoTime() - began) / 1e9);
        }
        Evaluation result = new Evaluation(train);
        result.evaluateModel(model, read(args[2]));
        // In a list of rules, each mention of an attribute (a0, a1, ...) is one condition.
        int conditions = model.toString().split("\\ba\\d+ ", -1).length - 1;
        System.out.println(best + " " + result.correct() + " " + conditions);
    }
}
